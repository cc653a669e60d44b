"""The largest inputs accepted. docs/input.md lists them for users."""

EXCEL_ROWS = 1_048_576
EXCEL_COLUMNS = 16_384
MAX_TERMS = 500
MAX_MODEL_CELLS = 200_000_000  # Rows times terms.
MAX_TERMS_LISTED = 20_000  # Every pooled or reference level has a row too.
MAX_LEVELS = 200
MAX_POOLED_LEVELS = 5_000
MAX_FORMULA_LENGTH = 4_000
MAX_UNPACKED_BYTES = 1_500_000_000
MAX_SHEET_CELLS = 50_000_000
