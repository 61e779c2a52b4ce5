//! Keeps an article's links away from this machine and its network.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::sync::Arc;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use url::{Host, Url};

/// Networks that IANA sets aside from the public internet, with their prefix lengths.
const RESERVED_V4: [([u8; 4], u32); 14] = [
    ([0, 0, 0, 0], 8),
    ([10, 0, 0, 0], 8),
    ([100, 64, 0, 0], 10),
    ([127, 0, 0, 0], 8),
    ([169, 254, 0, 0], 16),
    ([172, 16, 0, 0], 12),
    ([192, 0, 0, 0], 24),
    ([192, 0, 2, 0], 24),
    ([192, 88, 99, 0], 24),
    ([192, 168, 0, 0], 16),
    ([198, 18, 0, 0], 15),
    ([198, 51, 100, 0], 24),
    ([203, 0, 113, 0], 24),
    ([224, 0, 0, 0], 3),
];

fn is_public(address: IpAddr) -> bool {
    match address {
        IpAddr::V4(address) => is_public_v4(address),
        IpAddr::V6(address) => is_public_v6(address),
    }
}

fn is_public_v4(address: Ipv4Addr) -> bool {
    !RESERVED_V4
        .iter()
        .any(|&(network, length)| (address.to_bits() ^ u32::from_be_bytes(network)) >> (32 - length) == 0)
}

/// Only 2000::/3 is the public internet. An address that wraps an IPv4 one is judged as that one.
fn is_public_v6(address: Ipv6Addr) -> bool {
    let wrapped = |high: u16, low: u16| is_public_v4(Ipv4Addr::from_bits(u32::from(high) << 16 | u32::from(low)));
    match address.segments() {
        [0, 0, 0, 0, 0, 0xffff, high, low] | [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
            wrapped(high, low)
        }
        [0x2001, 0..0x200 | 0xdb8, ..] | [0x3fff, 0..0x1000, ..] => false,
        [first, ..] => first >> 13 == 1,
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0} is a private address, and `sources.allow_hosts` does not list it")]
pub struct Private(String);

/// Decides which addresses may be connected to. As the client's resolver, it leaves no gap between check and use.
#[derive(Clone)]
pub struct Addresses {
    allow_hosts: Arc<[String]>,
}

impl Addresses {
    pub fn new(allow_hosts: &[String]) -> Self {
        Self { allow_hosts: allow_hosts.into() }
    }

    /// A URL that spells out an address never reaches the resolver, so it is checked here.
    pub fn check_literal(&self, url: &Url) -> Result<(), Private> {
        let address = match url.host() {
            Some(Host::Ipv4(address)) => address.into(),
            Some(Host::Ipv6(address)) => address.into(),
            _ => return Ok(()),
        };
        let host = url.host_str().unwrap_or_default();
        if self.permits(host, address) { Ok(()) } else { Err(Private(host.to_owned())) }
    }

    fn permits(&self, host: &str, address: IpAddr) -> bool {
        let lists = |allowed: &String| {
            allowed == host.trim_end_matches('.') || allowed.trim_matches(['[', ']']).parse() == Ok(address)
        };
        is_public(address) || self.allow_hosts.iter().any(lists)
    }
}

impl Resolve for Addresses {
    fn resolve(&self, name: Name) -> Resolving {
        let addresses = self.clone();
        Box::pin(async move {
            let host = name.as_str();
            let found = tokio::net::lookup_host((host, 0)).await?;
            let permitted: Vec<_> = found.filter(|found| addresses.permits(host, found.ip())).collect();
            if permitted.is_empty() {
                return Err(Private(host.to_owned()).into());
            }
            Ok(Box::new(permitted.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn permits(allow_hosts: &[&str], host: &str, address: &str) -> bool {
        let allow_hosts: Vec<String> = allow_hosts.iter().map(ToString::to_string).collect();
        Addresses::new(&allow_hosts).permits(host, address.parse().unwrap())
    }

    #[test]
    fn reserved_addresses_are_not_public_however_they_are_wrapped() {
        let reserved = "0.0.0.0 10.1.2.3 100.64.0.1 100.127.255.255 127.9.9.9 169.254.0.9 172.31.0.1 192.168.1.1 \
            198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 \
            2002:a00:1:: 2001::1 2001:db8::1 fc00::1 fd12::1 fe80::1 ff02::1";
        for address in reserved.split(' ') {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn their_neighbours_are_public() {
        for address in "11.0.0.1 100.63.255.255 100.128.0.0 172.32.0.1 223.255.255.1 2a00::1 64:ff9b::b00:1".split(' ')
        {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn the_operator_allows_exactly_one_name_or_address() {
        assert!(permits(&["wiki.lan"], "wiki.lan", "10.0.0.5"));
        assert!(permits(&["10.0.0.5"], "wiki.lan", "10.0.0.5"));
        assert!(permits(&["[::1]"], "localhost", "::1"));
        assert!(!permits(&["wiki.lan"], "other.wiki.lan", "10.0.0.5"));
        assert!(!permits(&["10.0.0.5"], "wiki.lan", "10.0.0.6"));
    }

    #[test]
    fn an_address_in_any_notation_is_checked_without_a_look_up() {
        for host in ["2130706433", "0x7f.1", "0177.0.0.1", "[::ffff:127.0.0.1]", "news.example@127.1"] {
            assert!(Addresses::new(&[]).check_literal(&format!("http://{host}/").parse().unwrap()).is_err(), "{host}");
        }
    }
}
