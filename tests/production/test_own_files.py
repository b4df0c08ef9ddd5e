from urllib.parse import urljoin

AN_UPLOAD = """
from django.core.files.base import ContentFile
from django.core.files.storage import storages

for storage in (storages["default"], storages["public"]):
    print(name := storage.save("products/manual.txt", ContentFile(b"Read me")), storage.url(name))
"""


def test_a_file_of_ones_own_is_private_and_can_be_fetched(shop):
    name, private_link, _, public_link = shop.python(AN_UPLOAD).split()
    visitor = shop.visitor()
    assert visitor.get(urljoin(shop.url, private_link), timeout=30).text == "Read me"
    assert visitor.get(shop.settings["MEDIA_URL"] + name, timeout=30).status_code == 403
    assert visitor.get(public_link, timeout=30).text == "Read me"
