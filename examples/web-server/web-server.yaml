heat_template_version: 2021-04-16

description: >
  One web server with a public address, on a network of its own. Its pages live on a volume that
  outlasts the server.

parameters:
  image:
    type: string
    label: Image
    description: Any image with cloud-init and an nginx package.
    constraints:
      - custom_constraint: glance.image
  flavor:
    type: string
    label: Flavor
    constraints:
      - custom_constraint: nova.flavor
  public_network:
    type: string
    label: External network
    default: public
    constraints:
      - custom_constraint: neutron.network
  volume_size:
    type: number
    label: Volume size in GB
    default: 5
    constraints:
      - range: {min: 1, max: 1000}

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 10.0.1.0/24

  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info:
        network: {get_param: public_network}

  uplink:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}

  firewall:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - {protocol: tcp, port_range_min: 80, port_range_max: 80}

  # A port of its own keeps the address when the server is replaced.
  port:
    type: OS::Neutron::Port
    properties:
      network: {get_resource: network}
      fixed_ips:
        - subnet: {get_resource: subnet}
      security_groups:
        - {get_resource: firewall}

  pages:
    type: OS::Cinder::Volume
    properties:
      size: {get_param: volume_size}

  server:
    type: OS::Nova::Server
    depends_on: uplink  # cloud-init needs a route out to install nginx
    properties:
      image: {get_param: image}
      flavor: {get_param: flavor}
      networks:
        - port: {get_resource: port}
      block_device_mapping_v2:
        - volume_id: {get_resource: pages}
          boot_index: -1
      user_data_format: RAW
      user_data: {get_file: cloud-init.txt}

  address:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: public_network}
      port_id: {get_resource: port}

outputs:
  url:
    description: Where the site answers.
    value:
      make_url:
        scheme: http
        host: {get_attr: [address, floating_ip_address]}
