from ipaddress import ip_address


def is_loopback(host: str) -> bool:
    """What is sent there never leaves this computer, and so needs no encryption."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
