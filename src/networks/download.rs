//! Fetching a file of a known hash, in as many pieces as it takes.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fs};

use indicatif::ProgressBar;
use ureq::http::{Response, StatusCode, header};
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::sha256::Sha256;
use crate::{files, process};

/// More than the largest network that kosumi reads.
const MOST_BYTES: u64 = 2_000_000_000;
/// How long a server may say nothing.
const PATIENCE: Duration = Duration::from_secs(30);
/// It gives up after this many connections in a row that get no further.
const MOST_FRUITLESS: u32 = 3;

pub struct Remote {
    pub address: String,
    pub bytes: Option<u64>,
    pub sha256: Sha256,
}

#[derive(Debug, thiserror::Error)]
pub enum DownloadError {
    #[error("cannot write the file: {0}")]
    Disk(#[from] io::Error),
    #[error("cannot use SSL_CERT_FILE: {0}")]
    Certificates(String),
    #[error("cannot reach the server{through}: {why}")]
    Unreachable { through: String, why: ureq::Error },
    #[error("the server answers {0}")]
    Refused(StatusCode),
    #[error("the connection keeps breaking: {0}")]
    Cut(String),
    #[error("the server's file has {offered} bytes, and the right one has {expected}")]
    Length { offered: u64, expected: u64 },
    #[error("the server sends more than {0} bytes")]
    TooLong(u64),
    #[error("its SHA-256 is {got}, and the right one is {expected}")]
    Hash { got: Sha256, expected: Sha256 },
}

/// Goes on from what `part` holds until that is the whole file. Bytes that may yet be of use stay
/// in it after an error, and wrong ones do not.
pub fn download(remote: &Remote, part: &Path) -> Result<(), DownloadError> {
    let agent = agent()?;
    let file = File::options().read(true).write(true).create(true).truncate(false).open(part)?;
    let template = "{wide_bar} {decimal_bytes}/{decimal_total_bytes}, {eta} left";
    let bar = process::progress_bar(template, 0);
    let mut download = Download { remote, agent, file, bar, is_pieced: false };
    let mut result = download.complete();
    // The fault may lie in an earlier piece, and not with the server.
    if download.is_pieced && matches!(result, Err(DownloadError::Hash { .. })) {
        result = download.complete();
    }
    if download.length().is_ok_and(|length| length == 0) {
        drop(download);
        fs::remove_file(part)?;
    }
    result
}

/// It takes its proxy from the usual variables.
#[expect(deprecated, reason = "ring has no post-quantum key exchange, and these files are public")]
fn agent() -> Result<Agent, DownloadError> {
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(root_certificates().map_err(DownloadError::Certificates)?);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .user_agent(concat!("kosumi/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE));
    Ok(config.build().new_agent())
}

/// Mozilla's, unless the user names others, as some offices' proxies require.
fn root_certificates() -> Result<RootCerts, String> {
    let Some(path) = env::var_os("SSL_CERT_FILE").filter(|it| !it.is_empty()) else {
        return Ok(RootCerts::WebPki);
    };
    let text = files::open_regular(path.as_ref()).and_then(files::read_text);
    let text = text.map_err(|why| why.to_string())?;
    let certificates = ureq::tls::parse_pem(text.as_bytes()).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(certificates.into())
}

struct Download<'a> {
    remote: &'a Remote,
    agent: Agent,
    file: File,
    bar: ProgressBar,
    /// The file's bytes are not all from one response.
    is_pieced: bool,
}

impl Download<'_> {
    fn complete(&mut self) -> Result<(), DownloadError> {
        let (mut furthest, mut fruitless) = (self.length()?, 0);
        self.is_pieced = furthest > 0;
        while self.remote.bytes.is_none_or(|bytes| furthest < bytes) {
            let why = match self.fetch_more() {
                Ok(()) => break,
                Err(DownloadError::Cut(why)) => why,
                Err(error) => return Err(error),
            };
            fruitless = if self.length()? > furthest { 0 } else { fruitless + 1 };
            furthest = furthest.max(self.length()?);
            if fruitless == MOST_FRUITLESS {
                return Err(DownloadError::Cut(why));
            }
        }
        self.file.rewind()?;
        let (got, expected) = (Sha256::of(&self.file)?, self.remote.sha256.clone());
        if got != expected {
            self.file.set_len(0)?;
            return Err(DownloadError::Hash { got, expected });
        }
        Ok(files::flush_to_disk(&self.file)?)
    }

    /// Makes one request, for all that is missing.
    fn fetch_more(&mut self) -> Result<(), DownloadError> {
        let held = self.length()?;
        let response = self.request(held)?;
        let (start, offered) = match response.status() {
            // A server that knows no ranges sends it all again.
            StatusCode::OK => (0, response.body().content_length()),
            StatusCode::PARTIAL_CONTENT => match range_of(&response) {
                Some((start, offered)) if start <= held => (start, offered),
                _ => {
                    self.file.set_len(0)?;
                    return Err(DownloadError::Cut("the server sends the wrong range".to_owned()));
                }
            },
            // There is nothing beyond what is held, and the hash will tell whether that is right.
            StatusCode::RANGE_NOT_SATISFIABLE if held > 0 => return Ok(()),
            status => return Err(DownloadError::Refused(status)),
        };
        let total = match (offered, self.remote.bytes) {
            (Some(offered), Some(expected)) if offered != expected => {
                return Err(DownloadError::Length { offered, expected });
            }
            (Some(offered), _) if offered > MOST_BYTES => {
                return Err(DownloadError::TooLong(MOST_BYTES));
            }
            (offered, expected) => offered.or(expected),
        };
        self.is_pieced = start > 0;
        self.receive(response.into_body().into_reader(), start, total)
    }

    fn request(&self, start: u64) -> Result<Response<Body>, DownloadError> {
        let mut request = self.agent.get(&self.remote.address);
        if start > 0 {
            request = request.header(header::RANGE, format!("bytes={start}-"));
        }
        request.call().map_err(|why| {
            let address = self.remote.address.parse().unwrap_or_default();
            let proxy = self.agent.config().proxy().filter(|it| !it.is_no_proxy(&address));
            let through = proxy.map(|it| format!(" through the proxy {}:{}", it.host(), it.port()));
            DownloadError::Unreachable { through: through.unwrap_or_default(), why }
        })
    }

    fn receive(
        &mut self,
        mut body: impl Read,
        start: u64,
        total: Option<u64>,
    ) -> Result<(), DownloadError> {
        self.file.set_len(start)?;
        self.file.seek(io::SeekFrom::End(0))?;
        self.bar.set_length(total.unwrap_or(0));
        self.bar.set_position(start);
        self.bar.reset_eta();
        let (mut held, most, mut buffer) = (start, total.unwrap_or(MOST_BYTES), vec![0; 1 << 16]);
        let cut = |why: io::Error| DownloadError::Cut(why.to_string());
        while let length @ 1.. = body.read(&mut buffer).map_err(cut)? {
            held += length as u64;
            if held > most {
                self.file.set_len(0)?;
                return Err(DownloadError::TooLong(most));
            }
            self.file.write_all(&buffer[..length])?;
            self.bar.set_position(held);
        }
        if total.is_some_and(|total| held < total) {
            return Err(DownloadError::Cut("the server stops before the end".to_owned()));
        }
        Ok(())
    }

    fn length(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }
}

/// Where a partial response starts, and the length of the whole if the server says it.
fn range_of(response: &Response<Body>) -> Option<(u64, Option<u64>)> {
    let range = response.headers().get(header::CONTENT_RANGE)?.to_str().ok()?;
    let (start, rest) = range.strip_prefix("bytes ")?.split_once('-')?;
    Some((start.parse().ok()?, rest.split_once('/')?.1.parse().ok()))
}
