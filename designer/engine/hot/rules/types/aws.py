"""The CloudFormation-compatible types."""

from __future__ import annotations

import re

from designer.engine.hot import codes
from designer.engine.hot.instances import Props
from designer.engine.hot.rules.hooks import on_type


@on_type("AWS::AutoScaling::AutoScalingGroup")
def scaling_group(p: Props) -> None:
    if p.checker.kind != "AWS::AutoScaling::AutoScalingGroup":
        return  # OS::Heat::AutoScalingGroup inherits from it, and has other properties
    p.ordered("MinSize", "MaxSize")
    p.ordered("MinSize", "DesiredCapacity")
    p.ordered("DesiredCapacity", "MaxSize")
    if (p["MinSize"] or 0) < 0:
        p.refuse("MinSize", "MinSize cannot be negative.", codes.PROPERTY_VALUE)
    if len(p["VPCZoneIdentifier"] or ()) > 1:
        p.refuse("VPCZoneIdentifier", "Heat takes only one VPCZoneIdentifier.")
    p.exclusive("InstanceId", "LaunchConfigurationName")
    p.one_of("InstanceId", "LaunchConfigurationName")


@on_type("OS::Heat::InstanceGroup")
def instance_group(p: Props) -> None:
    if p["LaunchConfigurationName"]:
        message = "LaunchConfigurationName must be a reference to the configuration, not a name."
        p.refuse("LaunchConfigurationName", message, codes.PROPERTY_VALUE)
    for policy in p.checker.update_policy.values():
        pause = policy.get("PauseTime") if isinstance(policy, dict) else None
        if isinstance(pause, str):
            match = re.fullmatch(r"PT(?:(\d{1,9})H)?(?:(\d{1,9})M)?(?:(\d{1,9})S)?", pause)
            if (
                not match
                or sum(int(n or 0) * 60**i for i, n in enumerate(match.groups()[::-1])) > 3600
            ):
                message = "PauseTime must be a duration of at most an hour, such as PT1M30S."
                p.refuse(None, message, codes.PROPERTY_VALUE)


@on_type("AWS::AutoScaling::LaunchConfiguration", "AWS::EC2::Instance")
def block_devices(p: Props) -> None:
    for mapping in p.each("BlockDeviceMappings"):
        mapping.one_of("Ebs")
        if ebs := mapping.inside("Ebs"):
            ebs.one_of("SnapshotId")


@on_type("AWS::AutoScaling::LaunchConfiguration")
def launch_configuration(p: Props) -> None:
    p.one_of("ImageId", "InstanceId")
    p.one_of("InstanceType", "InstanceId")


@on_type("AWS::AutoScaling::ScalingPolicy")
def scaling_policy(p: Props) -> None:
    p.only_with("MinAdjustmentStep", "AdjustmentType", "PercentChangeInCapacity")


@on_type("AWS::EC2::EIPAssociation")
def address_association(p: Props) -> None:
    p.exclusive("EIP", "AllocationId")
    p.one_of("EIP", "AllocationId")
    p.needs("EIP", "InstanceId")
    p.one_of("InstanceId", "NetworkInterfaceId")


@on_type("AWS::EC2::Instance")
def instance(p: Props) -> None:
    p.exclusive("NetworkInterfaces", "SecurityGroups")
    p.exclusive("NetworkInterfaces", "SecurityGroupIds")


@on_type("AWS::ElasticLoadBalancing::LoadBalancer")
def load_balancer(p: Props) -> None:
    if health := p.inside("HealthCheck"):
        health.ordered("Timeout", "Interval")
