"""Reports, and what their pages say."""

import html
import re

import ruleveil
from ruleveil.html_report import render

MARKUP = "<script>alert(1)</script>"


def report_of(data, output, **spec):
    try:
        return ruleveil.sanitize(data, output=output, **{"options": {"effort": "fast"}} | spec).report
    except ruleveil.NotHidden as error:
        return error.report


def verdict(report):
    tone, title = re.search(r'class="verdict (\w+)">\s*<h1>(.*?)</h1>', render(report)).groups()
    return tone, html.unescape(title)


def text(report):
    return " ".join(html.unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", " ", render(report))).split())
