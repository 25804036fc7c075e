"""An audit's folder as a record: facts are added, and every view is drawn from them."""
