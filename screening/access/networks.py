"""How far a host name or an IP address carries. Nothing here asks the network."""

from enum import Enum, auto
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import ifaddr

IP = IPv4Address | IPv6Address

_PRIVATE_NETWORKS = [
    ip_network(each)
    for each in (
        *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"),
        *("169.254.0.0/16", "fe80::/10"),  # One cable or Wi-Fi network.
        "100.64.0.0/10",  # Carriers' own networks, and Tailscale.
    )
]
# No public name ends in one of these.
_PRIVATE_ENDINGS = (".local", ".localdomain", ".lan", ".internal", ".intranet", ".corp", ".home", ".arpa")


class Network(Enum):
    THIS_COMPUTER = auto()
    PRIVATE = auto()
    PUBLIC = auto()


def as_ip(text: str) -> IP | None:
    try:
        address = ip_address(text.partition("%")[0])
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def network_of(host: str) -> Network:
    """A public name may still lead to a private address, which only a visit can show."""
    if address := as_ip(host):
        if address.is_loopback or address.is_unspecified:
            return Network.THIS_COMPUTER
        return Network.PRIVATE if any(address in each for each in _PRIVATE_NETWORKS) else Network.PUBLIC
    name = host.rstrip(".")
    if name.rpartition(".")[2] == "localhost":
        return Network.THIS_COMPUTER
    return Network.PRIVATE if "." not in name or name.endswith(_PRIVATE_ENDINGS) else Network.PUBLIC


def own_ips() -> list[IP]:
    listed = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    return [ip_address(each if isinstance(each, str) else each[0]) for each in listed]


def network_of_visitor(ip: str) -> Network:
    """A browser on the server comes from any of its addresses. One that cannot be read proves nothing."""
    address, network = as_ip(ip), network_of(ip)
    if address is None or network is Network.THIS_COMPUTER or address in own_ips():
        return Network.THIS_COMPUTER
    return network
