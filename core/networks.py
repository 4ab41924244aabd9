from collections.abc import Iterable
from ipaddress import IPv6Address, ip_address, ip_network


def in_networks(address: str, networks: Iterable[str]) -> bool:
    try:
        parsed = ip_address(address)
    except ValueError:
        return False
    if isinstance(parsed, IPv6Address) and parsed.ipv4_mapped:
        parsed = parsed.ipv4_mapped
    return any(parsed in ip_network(network, strict=False) for network in networks)
