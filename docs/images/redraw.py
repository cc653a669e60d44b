"""Redraws the report's pictures from examples/customers.csv: python -m docs.images.redraw

It needs LibreOffice and poppler.
"""

import subprocess
import tempfile
from pathlib import Path

import xl_logit
from tests.support import libreoffice
from tests.support.needs import EXAMPLES

# By the first words of the printed page: the picture's name, and its size in pixels from the top.
PICTURES = {
    "Predicting": ("summary", 1280, 612),
    "What drives": ("drivers", 900, 615),
    "Odds ratios": ("odds-ratios", 1280, 640),
    "Where to draw": ("threshold", 900, 935),
    "How good": ("performance", 900, 1060),
    "What if": ("what-if", 1280, 660),
}
CAMPAIGN_PICTURES = {"How many": ("campaign", 1280, 590)}
AUTO_PICTURES = {"The model as tables": ("tables", 1280, 640)}


def main():
    draw("plain", PICTURES, cost_fp=25, cost_fn=100)
    draw("plain", CAMPAIGN_PICTURES, value=400, success_rate=0.3, contact_cost=25, capacity=500)
    draw("auto", AUTO_PICTURES)


def draw(kind, pictures, **stakes):
    model = xl_logit.fit(EXAMPLES / "customers.csv", "Churned", model=kind)
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.xlsx")
        xl_logit.write_report(model, report, **stakes)
        pdf = libreoffice.export(report, report.with_suffix(".pdf"), pages=20)
        pages = subprocess.check_output(["pdftotext", pdf, "-"], text=True).split("\f")
        for opening, (name, width, height) in pictures.items():
            page = next(at for at, text in enumerate(pages, 1) if text.startswith(opening))
            options = f"-png -singlefile -r 110 -f {page} -y 30 -W {width} -H {height}".split()
            subprocess.run(["pdftoppm", *options, pdf, Path(__file__).with_name(name)], check=True)


if __name__ == "__main__":
    main()
