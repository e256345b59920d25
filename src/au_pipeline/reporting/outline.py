"""Which of the 68 landmarks are joined in a drawing of a face."""

OPEN_LINES = [range(17), range(17, 22), range(22, 27), range(27, 31), range(31, 36)]
CLOSED_LINES = [range(36, 42), range(42, 48), range(48, 60), range(60, 68)]
