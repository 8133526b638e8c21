tosca_definitions_version: tosca_simple_yaml_1_3
description: Where 1.2 and earlier differ from 1.3.

group_types:
  tosca.groups.Root:
    description: A set of nodes.
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}
