image: shop/migrate:1.4
