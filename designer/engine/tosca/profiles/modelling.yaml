tosca_definitions_version: tosca_simple_yaml_1_3
description: Nodes that describe a service and are never deployed, and a policy that shares values.

relationship_types:
  hotplate.relationships.Extends:
    derived_from: tosca.relationships.DependsOn
    description: The source adds information to the target.

node_types:
  hotplate.nodes.Logical:
    derived_from: tosca.nodes.Root
    description: An idea in the design, such as a tier or a team. It is never deployed.
  hotplate.nodes.Extension:
    derived_from: hotplate.nodes.Logical
    description: Adds information to another node.
    requirements:
      - extends:
          capability: tosca.capabilities.Node
          relationship: hotplate.relationships.Extends
          occurrences: [1, UNBOUNDED]
  hotplate.nodes.Metric:
    derived_from: hotplate.nodes.Extension
    description: Something to measure on a node.
    properties:
      name: {type: string}
      unit: {type: string, required: false}
      interval_seconds: {type: integer, default: 60}
  hotplate.nodes.Repository:
    derived_from: hotplate.nodes.Logical
    description: A place that holds artifacts.
    properties:
      url: {type: string}
  hotplate.nodes.Artifact:
    derived_from: hotplate.nodes.Extension
    description: A file that belongs to a node.
    properties:
      file: {type: string}
      checksum: {type: string, required: false}
    requirements:
      - repository:
          capability: tosca.capabilities.Node
          node: hotplate.nodes.Repository
          relationship: tosca.relationships.DependsOn
          occurrences: [0, 1]

policy_types:
  hotplate.policies.Defaults:
    derived_from: tosca.policies.Root
    description: Gives each target the values that it does not set itself.
    properties:
      values: {type: map, description: Property names with their values.}
