"""Filling in a page's form as a browser would, hidden fields and all."""

from lxml import html


class PageForm:
    def __init__(self, client, address, button, page=None):
        """The form at this address that has a button with this text."""
        self.client, self.address = client, address
        page = html.fromstring((page or client.get(address)).text)
        self.button = page.xpath(
            "//form//button[starts-with(normalize-space(), $text)]", text=button
        )[0]
        self.form = next(self.button.iterancestors("form"))
        # A browser sends these as empty, where lxml would leave them out.
        for box in self.form.xpath(".//input[not(@value or @type='checkbox')]"):
            box.value = ""

    def send(self, **changes):
        """None clears a box."""
        fields = {name: value.removeprefix("\n") for name, value in self.form.form_values()}
        if name := self.button.get("name"):
            fields[name] = self.button.get("value", "")
        fields = {name: value for name, value in (fields | changes).items() if value is not None}
        return self.client.post(self.form.get("action") or self.address, fields)
