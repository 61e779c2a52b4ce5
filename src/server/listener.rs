//! Where a server listens.

use std::fmt;
use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::Result;
use axum::Router;
use axum::serve::ListenerExt;
use tokio::net::{TcpListener, UnixListener};

use crate::domain::stop::Stop;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Address {
    Port(SocketAddr),
    Socket(PathBuf),
}

impl Address {
    /// Port 0 is any free port.
    pub fn loopback(port: u16) -> Self {
        Self::Port((Ipv4Addr::LOCALHOST, port).into())
    }
}

impl FromStr for Address {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if let Some(path) = text.strip_prefix("unix:") {
            return Ok(Self::Socket(path.into()));
        }
        let port = text.strip_prefix("localhost:").unwrap_or(text).parse().map(Self::loopback);
        port.or_else(|_| text.parse().map(Self::Port)).map_err(|_| "write PORT, IP:PORT or unix:PATH".to_owned())
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Port(address) => write!(f, "http://{address}"),
            Self::Socket(path) => write!(f, "unix:{}", path.display()),
        }
    }
}

pub struct Listener {
    /// With the port that was chosen, where any would do.
    pub address: Address,
    bound: Bound,
}

enum Bound {
    Port(TcpListener),
    Socket(UnixListener),
}

impl Listener {
    pub async fn bind(address: &Address) -> Result<Self> {
        let unusable = |error| Stop::Usage(format!("cannot listen on {address}: {error}"));
        Ok(match address {
            Address::Port(port) => {
                let listener = TcpListener::bind(port).await.map_err(unusable)?;
                Self { address: Address::Port(listener.local_addr()?), bound: Bound::Port(listener) }
            }
            Address::Socket(path) => {
                if is_abandoned(path) {
                    std::fs::remove_file(path).map_err(unusable)?;
                }
                Self { address: address.clone(), bound: Bound::Socket(UnixListener::bind(path).map_err(unusable)?) }
            }
        })
    }

    /// Answers requests until the future is dropped.
    pub async fn serve(self, routes: Router) -> Result<()> {
        match self.bound {
            // Each event of a stream must leave at once. If the option cannot be set, the connection is gone anyway.
            Bound::Port(listener) => {
                axum::serve(listener.tap_io(|stream| drop(stream.set_nodelay(true))), routes).await?
            }
            Bound::Socket(listener) => axum::serve(listener, routes).await?,
        }
        Ok(())
    }
}

/// A socket's file outlives its server.
fn is_abandoned(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.file_type().is_socket())
        && std::os::unix::net::UnixStream::connect(path)
            .is_err_and(|error| error.kind() == ErrorKind::ConnectionRefused)
}
