from shop.catalog.models import Product, Variant
from shop.inventory.moving import adjust_stock
from shop.sales.models import Offer, Sale


def put_up(sale: Sale, product: Product, *, sku: str, price: int, list_price: int, units: int, name: str = "") -> Offer:
    """Make a variant of the product and offer it in the sale."""
    variant = Variant.objects.create(product=product, sku=sku, name=name, list_price=list_price)
    offer = Offer.objects.create(sale=sale, variant=variant, price=price)
    adjust_stock(offer=offer, units=units, reason="Put up for sale")
    return offer
