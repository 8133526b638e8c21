format: 1
name: Cluster in TOSCA 1.3
root: cluster.yaml
environments: [settings.yaml]
