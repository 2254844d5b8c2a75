"""Tells this machine's own addresses from the rest."""

from ipaddress import IPv6Address, ip_address


def is_loopback(host: str) -> bool:
    host = host.strip("[]").rstrip(".").lower()
    try:
        address = ip_address(host)
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped.is_loopback
    return address.is_loopback
