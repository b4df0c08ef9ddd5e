"""Two members of staff in Chromium, each with a window of their own, through NGINX."""

import uuid

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.catalog.files import picture

from .test_merchant import press


@pytest.fixture
def window(shop, browser):
    complaints = []

    def signed_in(**options):
        page = browser.new_context(base_url=shop.url(), **options).new_page()
        page.on("pageerror", lambda error: complaints.append(error))
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.goto("/admin/")
        page.get_by_label("Email").fill("merchant@example.com")
        page.get_by_label("Password").first.fill("doorbuster")
        press(page, "Log in")
        page.get_by_role("heading", name="Your shop").wait_for()
        return page

    yield signed_in
    assert complaints == []


def fill(page, fields):
    for name, value in fields.items():
        page.fill(f"[name={name}]", value)


def save(page, told="successfully"):
    page.wait_for_load_state()
    with page.expect_navigation():
        press(page, "Save and continue editing")
    expect(page.locator("#main")).to_contain_text(told)


def put_up_all(page, sku, **fields):
    page.click("#offers-0 .select2-selection")
    page.locator(".select2-search__field").fill(sku)
    page.get_by_role("option", name=f"({sku})").click()
    page.locator("#offers-0").get_by_label("All its variants").check()
    fill(page, {f"offers-0-{name}": value for name, value in fields.items()})


def test_two_colleagues_change_a_product_and_its_sale_under_each_other(shop, window):
    ann, bob, tag = window(), window(), uuid.uuid4().hex[:6]
    ann.goto("/admin/catalog/product/add/")
    ann.fill("[name=name]", f"Tee {tag}")
    for row, size in enumerate("SMLX"):
        if row:
            ann.get_by_text("Add another Variant").click()
        fill(
            ann,
            {
                f"variants-{row}-{name}": value
                for name, value in {"sku": f"{tag}-{size}", "name": size, "list_price": "80"}.items()
            },
        )
    photo = picture(Image.new("RGB", (300, 600), "teal"), "HEIF").read()
    ann.set_input_files("[name=images-0-upload]", {"name": "IMG_1.HEIC", "mimeType": "image/heic", "buffer": photo})
    with ann.expect_navigation():
        ann.get_by_role("button", name="Save and continue editing").dblclick()
    expect(ann.locator(".messagelist")).to_contain_text("added successfully")
    ann.select_option("[name=variants-1-image]", index=1)
    expect(ann.locator("#variants-1 .thumbnail")).to_have_css("object-fit", "contain")
    save(ann)

    bob.goto(product := ann.url)
    bob.check("[name=variants-3-DELETE]")
    bob.check("[name=images-0-DELETE]")
    save(bob)
    fill(ann, {"variants-0-name": "m", "variants-2-sku": f"{tag}-s"})
    save(ann, f"The variant {tag}-X was deleted")
    expect(ann.locator("#variants-0 .errorlist")).to_contain_text("is named “M”")
    expect(ann.locator("#variants-2 .errorlist")).to_contain_text(f"{tag}-S already exists")
    fill(ann, {"variants-0-name": "Small", "variants-2-sku": f"{tag}-L"})
    save(ann)

    bob.goto("/admin/sales/sale/add/")
    bob.locator("[name=name]").press_sequentially(f"Nửa đêm {tag}")
    expect(bob.locator("[name=slug]")).to_have_value(slug := f"nua-dem-{tag}")
    put_up_all(bob, f"{tag}-S", price="60", units="5")
    save(bob)
    bob.goto(bob.url.replace("/change/", "/control/"))
    with bob.expect_navigation():
        press(bob, "Publish now")
    bob.goto(bob.url.replace("/control/", "/change/"))
    ann.goto(product)
    ann.fill("[name=variants-0-list_price]", "10")
    save(ann, f"The sale “Nửa đêm {tag}” offers {tag}-S at $60.00")

    ann.goto(bob.url)
    bob.check("[name=offers-0-DELETE]")
    bob.check("[name=offers-1-DELETE]")
    first, second = shop.demo_sale(stock=0, buyers=2).tokens

    def order(token):
        body, key = {"lines": [{"sku": f"{tag}-S", "quantity": 1}]}, {"Idempotency-Key": tag}
        return shop.call("POST", f"/sales/{slug}/orders", token, json=body, headers=key)

    assert order(first).status_code == 201
    save(bob, "is withdrawn for good")
    expect(bob.locator("#offers-0")).to_contain_text("Withdrawn")
    assert 400 <= order(second).status_code < 500
    ann.fill("[name=offers-2-price]", "50")
    save(ann, f"({tag}-M) was deleted")
    expect(ann.get_by_label(f"Price of Tee {tag}, L")).to_have_value("50.00")


@pytest.mark.long
def test_a_product_of_2000_variants_is_edited_and_put_on_sale(shop, window):
    page, tag = window(), uuid.uuid4().hex[:6]
    rows = "".join(f"{tag}-{n},Bead {tag},No. {n},20\n" for n in range(2000))
    assert shop.manage("import_products", "-", stdin=f"sku,name,variant,price\n{rows}").returncode == 0
    page.goto(f"/admin/catalog/product/?q={tag}")
    page.get_by_role("link", name=f"Bead {tag}").click()
    page.fill("[name=variants-0-list_price]", "21")
    page.once("dialog", lambda question: question.dismiss())
    page.get_by_role("link", name="40", exact=True).click()
    save(page)
    expect(page.locator("[name=variants-0-list_price]")).to_have_value("21.00")
    page.get_by_label("Search the variants").fill(f"{tag}-1999")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.fill("[name=variants-0-name]", "Last")
    save(page, "Variants 1 to 1 of 1")

    page.goto("/admin/sales/sale/add/")
    page.fill("[name=name]", f"Beads {tag}")
    put_up_all(page, f"{tag}-1999", percent_off="50", units="3")
    save(page, "Offers 1 to 50 of 2,000")
    page.get_by_role("link", name="40", exact=True).click()
    page.get_by_label(f"Price of Bead {tag}, Last").fill("7")
    save(page, "Offers 1,951 to 2,000")
    expect(page.get_by_label(f"Price of Bead {tag}, Last")).to_have_value("7.00")
    with page.expect_navigation():
        press(page, "Save")
    expect(page.locator("#figures")).to_contain_text("6,000")
