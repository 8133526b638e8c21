tosca_definitions_version: tosca_simple_yaml_1_3
description: Three servers on different hosts, each with a volume. It shows keyword variables, shared values and nodes that are never deployed.

imports:
  - hotplate-modelling.yaml

node_types:
  example.nodes.Cache:
    derived_from: tosca.nodes.DBMS
    description: Keeps its data in memory.
  example.nodes.Ledger:
    derived_from: tosca.nodes.DBMS
    description: Writes each change to disk.

policy_types:
  example.policies.AntiAffinity:
    derived_from: tosca.policies.Placement
    description: No two of its machines share a host.

topology_template:
  inputs:
    members:
      type: integer
      default: 3
      constraints:
        - in_range: [1, 5]

  node_templates:
    server:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties:
            num_cpus: 1
            mem_size: 512 MB
        scalable:
          properties:
            default_instances: {get_input: members}
            max_instances: 5
      requirements:
        - local_storage:
            node: data
            relationship:
              type: tosca.relationships.AttachesTo
              properties:
                location: /dev/vdb
    data:
      type: tosca.nodes.Storage.BlockStorage
      properties:
        size: 1 GiB
    store:
      type: $STORE_TYPE
      requirements:
        - host: server

    latency:
      type: hotplate.nodes.Metric
      properties:
        name: read_latency
        unit: ms
      requirements:
        - extends: store
    releases:
      type: hotplate.nodes.Repository
      properties:
        url: https://packages.example.org/store
    package:
      type: hotplate.nodes.Artifact
      properties:
        file: store-2.1.tar.gz
      requirements:
        - extends: store
        - repository: releases

  groups:
    stores:
      type: tosca.groups.Root
      members: [store]

  policies:
    - apart:
        type: example.policies.AntiAffinity
        targets: [server]
    - ports:
        type: hotplate.policies.Defaults
        targets: [stores]
        properties:
          values:
            port: 6400
