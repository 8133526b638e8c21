tosca_definitions_version: tosca_simple_yaml_1_3
description: Where 1.0 and 1.1 differ from 1.2. In them, Container and Compute are one type.

capability_types:
  tosca.capabilities.Container:
    derived_from: tosca.capabilities.Root
    description: Processors, memory and disk for what it hosts.
    properties:
      num_cpus: {type: integer, required: false, constraints: [greater_or_equal: 1]}
      mem_size: &size {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
      disk_size: *size
      cpu_frequency:
        {type: scalar-unit.frequency, required: false, constraints: [greater_or_equal: 0.1 GHz]}
      name: {type: string, required: false}
