//! A web server on loopback, which behaves as each test tells it to.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Server {
    /// Such as `http://127.0.0.1:4000`.
    pub address: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    /// Such as `GET /file`.
    pub line: String,
    /// The first byte of the range that it asks for.
    pub start: Option<usize>,
}

impl Server {
    /// The connection is closed after each answer.
    pub fn start(mut answer: impl FnMut(&Request, &mut TcpStream) + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let log = Arc::clone(&requests);
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let request = Request::read(&stream);
                log.lock().unwrap().push(request.clone());
                answer(&request, &mut stream);
            }
        });
        Self { address, requests }
    }

    /// One that obeys ranges, and breaks each connection after `most` bytes of the file.
    pub fn of_file(file: Vec<u8>, most: usize) -> Self {
        Self::start(move |request, stream| send_file(stream, &file, request.start, most))
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn starts(&self) -> Vec<Option<usize>> {
        self.requests().iter().map(|request| request.start).collect()
    }
}

impl Request {
    pub fn read(stream: &TcpStream) -> Self {
        let lines = BufReader::new(stream).lines().map_while(Result::ok);
        let lines: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let start = lines.iter().find_map(|line| {
            line.to_lowercase().strip_prefix("range: bytes=")?.strip_suffix('-')?.parse().ok()
        });
        Self { line: lines[0].trim_end_matches(" HTTP/1.1").to_owned(), start }
    }
}

/// `head` is the status, and any headers after it.
pub fn send(stream: &mut TcpStream, head: &str, body: &[u8]) {
    let head = format!("HTTP/1.1 {head}\r\nConnection: close\r\n\r\n");
    // The client may have seen enough.
    let _ = stream.write_all(&[head.as_bytes(), body].concat());
}

pub fn send_file(stream: &mut TcpStream, file: &[u8], start: Option<usize>, most: usize) {
    let length = file.len();
    let rest = file.get(start.unwrap_or(0)..).unwrap_or_default();
    let status = match start {
        None => "200 OK".to_owned(),
        Some(_) if rest.is_empty() => "416 Range Not Satisfiable".to_owned(),
        Some(start) => {
            format!("206 Partial\r\nContent-Range: bytes {start}-{}/{length}", length - 1)
        }
    };
    let head = format!("{status}\r\nContent-Length: {}", rest.len());
    send(stream, &head, &rest[..rest.len().min(most)]);
}
