"""Small PDFs, drawn line by line."""

import pymupdf

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.inputs.paper.pdf.reader import read_pdf

LEFT, MIDDLE, RIGHT = 72, 316, 540
PROSE = "The tide rises twice a day in the shallow lagoon and all of the gauges record its height with much care."
NARROW = "The tide rises twice a day and the gauges all record it."


class Sheets:
    """`y` is the baseline of the next line."""

    def __init__(self, author=""):
        self.document = pymupdf.open()
        self.turn()
        self.line("Tides of Shallow Lagoons", size=17, bold=True).skip().line(author, size=12, bold=True)
        self.heading("1 Introduction")

    def turn(self):
        self.page, self.x, self.y = self.document.new_page(width=612, height=792), LEFT, 100
        return self

    def put(self, x, y, text, size=10, bold=False, **style):
        """Returns where the text ends."""
        font = "tibo" if bold else "tiro"
        self.page.insert_text((x, y), text, fontsize=size, fontname=font, **style)
        return x + pymupdf.get_text_length(text, font, size)

    def line(self, *texts, size=10, **style):
        for text in texts:
            self.put(self.x, self.y, text, size, **style)
            self.y += 1.2 * size
        return self

    def skip(self, points=14):
        self.y += points
        return self

    def heading(self, text):
        return self.skip().line(text, size=12, bold=True).skip(6)

    def prose(self, count=6, text=PROSE):
        return self.line(*[text] * count)

    def table(self, caption, rows, step=70):
        """A cell that starts with * is bold."""
        self.skip().line(caption).skip(8)
        for row in rows:
            for at, cell in enumerate(row):
                self.put(self.x + at * step, self.y, cell.lstrip("*"), bold=cell.startswith("*"), lineheight=1.2)
            self.skip(12 * len(row[0].split("\n")))
        return self.skip(20)

    def figure(self, caption, labels=7, pixels=None, width=300, unit=" cm"):
        box = pymupdf.Rect(self.x, self.y + 10, self.x + width, self.y + 160)
        if pixels:
            picture = pymupdf.Pixmap(pymupdf.csGRAY, (0, 0, *pixels), False)
            picture.clear_with(120)
            self.page.insert_image(box, pixmap=picture, keep_proportion=False)
        else:
            self.page.draw_rect(box, fill=(0.6, 0.6, 0.9))
            for at in range(6):
                self.put(box.x0 + 10, box.y0 + 20 + 20 * at, f"{at}0{unit}", labels)
        return self.skip(180).line(caption).skip(20)

    def save(self, folder, **options):
        self.document.save(folder / "paper.pdf", **options)
        return folder / "paper.pdf"

    def read(self, folder, **limits):
        return read_pdf(self.save(folder), Limits(**limits))


def texts(paper, kind="sentence"):
    return [passage.text for passage in paper.passages if passage.kind == kind]
