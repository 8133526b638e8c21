format: 1
name: Shop in TOSCA 2.0
root: shop.yaml
