format: 1
name: Worker pool
root: pool.yaml
environments: [production.yaml]
