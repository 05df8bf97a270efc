workflows: [./workflows]
services:
  Shop:
    url: http://127.0.0.1:${SHOP_PORT:-7350}
    openapi: ./shop.openapi.yaml
