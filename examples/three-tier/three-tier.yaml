heat_template_version: 2021-04-16

description: >
  A proxy, a group of application servers and a database. Each tier accepts traffic only from the
  one before it, and the database has a network of its own.

parameter_groups:
  - label: Servers
    parameters: [image, flavor, app_count]
  - label: Network and storage
    parameters: [public_network, database_size]

parameters:
  image:
    type: string
    label: Image
    constraints:
      - custom_constraint: glance.image
  flavor:
    type: string
    label: Flavor
    constraints:
      - custom_constraint: nova.flavor
  app_count:
    type: number
    label: Application servers
    default: 2
    constraints:
      - range: {min: 1, max: 8}
  public_network:
    type: string
    label: External network
    default: public
    constraints:
      - custom_constraint: neutron.network
  database_size:
    type: number
    label: Database volume in GB
    default: 10

resources:
  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info:
        network: {get_param: public_network}

  front:
    type: OS::Neutron::Net

  front_subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: front}
      cidr: 10.0.1.0/24

  front_uplink:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: front_subnet}

  proxy_firewall:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 443, port_range_max: 443}

  proxy_port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: front}
      fixed_ips:
        - subnet: {get_resource: front_subnet}
      security_groups:
        - {get_resource: proxy_firewall}

  proxy:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - port: {get_resource: proxy_port}

  address:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: public_network}
      port_id: {get_resource: proxy_port}

  app_firewall:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - protocol: tcp
          port_range_min: 8080
          port_range_max: 8080
          remote_mode: remote_group_id
          remote_group_id: {get_resource: proxy_firewall}

  apps:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: app_count}
      resource_def:
        type: OS::Nova::Server
        properties:
          name: app-%index%
          image: {get_param: image}
          flavor: {get_param: flavor}
          networks:
            - subnet: {get_resource: front_subnet}
          security_groups:
            - {get_resource: app_firewall}

  back:
    type: OS::Neutron::Net

  back_subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: back}
      cidr: 10.0.2.0/24

  back_uplink:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: back_subnet}

  database_firewall:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - protocol: tcp
          port_range_min: 5432
          port_range_max: 5432
          remote_mode: remote_group_id
          remote_group_id: {get_resource: app_firewall}

  database:
    type: OS::Nova::Server
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - subnet: {get_resource: back_subnet}
      security_groups:
        - {get_resource: database_firewall}

  data:
    type: OS::Cinder::Volume
    properties:
      size: {get_param: database_size}

  data_attachment:
    type: OS::Cinder::VolumeAttachment
    properties:
      instance_uuid: {get_resource: database}
      volume_id: {get_resource: data}

outputs:
  public_address:
    value: {get_attr: [address, floating_ip_address]}
  database_address:
    value: {get_attr: [database, first_address]}
