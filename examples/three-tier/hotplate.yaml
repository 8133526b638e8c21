format: 1
name: Three tiers
root: three-tier.yaml
