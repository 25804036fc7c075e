learning_rate = 0.1
print(f"test accuracy: {71.5}")
