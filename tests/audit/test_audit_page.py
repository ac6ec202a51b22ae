"""The HTML page, in a real browser."""

MARKUP = "<img src=x onerror=document.title=1>"


def test_the_page_sorts_filters_and_leads_to_the_evidence(box, remote, page):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    remote({f"{MARKUP}/server.py": f'FastMCP("</script>{MARKUP}", "{secret}")'}, "acme/zebra")
    remote({"jotter/index.py": "import chromadb\nstore_embedding()"}, "acme/ant")
    box.run("audit", "acme/zebra", "acme/ant", "--html", "audit.html")
    assert secret not in box.read("audit.html")

    page.context.set_offline(True)
    page.goto(address := (box.root / "audit.html").as_uri())

    names = page.locator("#repos tbody tr:visible th")
    assert names.all_inner_texts() == ["acme/zebra", "acme/ant"]
    page.click("#repos button:text('Repository')")
    assert names.all_inner_texts() == ["acme/ant", "acme/zebra"]
    page.click("#repos button:text('Complexity')")  # medium before high
    assert names.all_inner_texts() == ["acme/zebra", "acme/ant"]
    page.click("#repos button:text('Complexity')")
    assert names.all_inner_texts() == ["acme/ant", "acme/zebra"]

    page.fill("#filter", "MCP sqlite")
    assert names.all_inner_texts() == ["acme/zebra"]
    assert page.inner_text("#count") == "1 of 2 shown"

    page.click("#repos tr:visible a:text-is('mcp')")
    assert f'{MARKUP}/server.py:1 FastMCP("</script>{MARKUP}' in page.inner_text(":target")
    link = page.get_attribute(":target a", "href")
    assert link.startswith("https://github.com/acme/zebra/blob/")
    assert link.endswith("/server.py?plain=1#L1")

    anchors = page.eval_on_selector_all("a[href^='#']", "all => all.map(a => a.hash)")
    assert all(page.locator(anchor).count() == 1 for anchor in set(anchors))
    assert (page.locator("img").count(), page.title()) == (0, "Memory audit")
    assert (page.asked, page.errors) == ([address], [])
