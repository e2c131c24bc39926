//! `get`, from servers that are good, bad and broken.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc;

use crate::server::{Request, Server, send, send_file};
use crate::{User, failure, success, tiny};

const WHOLE: usize = usize::MAX;

fn get_as(address: &str, expected: &[u8]) -> String {
    let hash = ring::digest::digest(&ring::digest::SHA256, expected);
    let hash: String = hash.as_ref().iter().map(|byte| format!("{byte:02X}")).collect();
    format!("networks get {address}/tiny.bin --sha256 {hash}")
}

fn get(server: &Server) -> String {
    get_as(&server.address, &tiny())
}

#[track_caller]
fn assert_installed(user: &User) {
    assert_eq!(user.stored(), ["in-use.json", "tiny.bin"]);
    assert!(fs::read(user.path("data/networks/tiny.bin")).unwrap() == tiny());
    assert_eq!(user.in_use(), "tiny");
}

#[test]
fn a_download_is_put_in_use_and_is_not_made_twice() {
    let (user, server) = (User::new(), Server::of_file(tiny(), WHOLE));
    assert!(user.ok(&get(&server)).starts_with("tiny is in use"));
    user.ok("networks use built-in");
    assert!(user.ok(&get(&server)).contains("installed already"));
    assert_installed(&user);
    assert_eq!(server.starts(), [None]);
}

#[test]
fn a_cut_connection_is_resumed_through_a_redirect() {
    let piece = tiny().len() / 3 + 1;
    let (user, origin) = (User::new(), Server::of_file(tiny(), piece));
    let head = format!("302 Found\r\nLocation: {}/moved\r\nContent-Length: 0", origin.address);
    user.ok(&get(&Server::start(move |_, stream| send(stream, &head, b""))));
    assert_installed(&user);
    assert_eq!(origin.starts(), [None, Some(piece), Some(2 * piece)]);
}

#[test]
fn a_download_that_fails_leaves_only_a_part_and_the_next_goes_on_from_it() {
    let user = User::new();
    let dying = Server::start(|request, stream| {
        send_file(stream, &tiny(), request.start, if request.start.is_none() { 1000 } else { 0 });
    });
    user.refusal(&get(&dying), "goes on from the 1.00 kB");
    assert_eq!((user.stored(), user.in_use()), (vec!["tiny.part".into()], "built-in".into()));
    let server = Server::of_file(tiny(), WHOLE);
    user.ok(&get(&server));
    assert_installed(&user);
    assert_eq!(server.starts(), [Some(1000)]);
}

#[test]
fn a_part_that_is_whole_wrong_or_too_long_does_no_harm() {
    for (part, requests) in [(tiny(), 1), (vec![7; 500], 2), (tiny().repeat(2), 2)] {
        let (user, server) = (User::new(), Server::of_file(tiny(), WHOLE));
        user.write("data/networks/tiny.part", part);
        user.ok(&get(&server));
        assert_installed(&user);
        assert_eq!(server.requests().len(), requests);
    }
}

#[test]
fn a_server_with_no_ranges_or_wrong_ones_sends_it_all_again() {
    for shift in [None, Some(1)] {
        let user = User::new();
        user.write("data/networks/tiny.part", &tiny()[..1000]);
        user.ok(&get(&Server::start(move |request, stream| {
            let start = request.start.zip(shift).map(|(start, shift)| start + shift);
            send_file(stream, &tiny(), start, WHOLE);
        })));
        assert_installed(&user);
    }
    let hopeless = Server::start(|_, stream| send_file(stream, &tiny(), None, 1000));
    User::new().refusal(&get(&hopeless), "keeps breaking");
}

#[test]
fn a_wrong_file_or_a_refusal_leaves_nothing() {
    let (user, page) = (User::new(), b"<html>Please log in</html>");
    let server = Server::of_file(page.to_vec(), WHOLE);
    user.refusal(&get(&server), "its SHA-256 is");
    user.refusal(&get_as(&server.address, page), "not a kosumi network");
    for (head, cause) in [
        ("404 Not Found", "answers 404"),
        ("302 Found\r\nLocation: /again", "redirects"),
        ("200 OK\r\nContent-Length: 9000000000", "more than 2000000000 bytes"),
    ] {
        user.refusal(&get(&Server::start(|_, stream| send(stream, head, b""))), cause);
    }
    user.refusal(&format!("networks get {}/tiny.bin", server.address), "needs --sha256");
    user.refusal("networks get b1c1", "no b1c1 to download");
    assert!(user.stored().is_empty());
}

#[test]
fn a_mirror_changes_the_address_of_a_known_network_and_not_what_it_must_be() {
    let user = User::new();
    let get_from = |mirror: &Server, name: &str| {
        let mut command = user.command(&format!("networks get {name}"));
        command.env("KOSUMI_MIRROR", format!("{}/go/", mirror.address)).output().unwrap()
    };
    let short = Server::of_file(tiny(), WHOLE);
    let said = failure(get_from(&short, ""), "the right one has 38245488");
    assert!(said.contains(&format!("{}/go/b10c384h6nbttflrs.bin.gz", short.address)), "{said}");
    assert!(said.contains("38.25 MB") && said.contains("network_license"), "{said}");
    failure(get_from(&short, "b10c512"), "the right one has 94281753");
    failure(get_from(&short, "B11C768"), "the right one has 211660960");
    let forged = Server::of_file(vec![0; 38_245_488], WHOLE);
    failure(get_from(&forged, ""), "the right one is 0ba27eced5180b3e");
    user.refusal(&format!("{} --name b10c384", get(&short)), "the name of another network");
    assert!(user.stored().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_and_what_was_written_is_kept() {
    let (user, server) = (User::new(), Server::of_file(tiny(), WHOLE));
    let limited = format!("trap '' XFSZ; ulimit -f 8; exec \"$KOSUMI\" {}", get(&server));
    failure(user.in_shell(&limited), "cannot write the file");
    assert_eq!(user.stored(), ["tiny.part"]);
    user.ok(&get(&server));
    assert_installed(&user);
    assert!(matches!(server.starts()[..], [None, Some(1..)]));
}

#[test]
fn of_two_at_once_the_second_waits_and_downloads_nothing() {
    let (user, (asked, is_asked), (go, may_go)) = (User::new(), mpsc::channel(), mpsc::channel());
    let server = Server::start(move |_, stream| {
        asked.send(()).unwrap();
        may_go.recv().unwrap();
        send_file(stream, &tiny(), None, WHOLE);
    });
    let first = user.command(&get(&server)).spawn().unwrap();
    is_asked.recv().unwrap();
    let mut second = user.command(&get(&server)).spawn().unwrap();
    let said = BufReader::new(second.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(said.starts_with("Waiting for another"), "{said}");
    go.send(()).unwrap();
    success(first.wait_with_output().unwrap());
    assert!(success(second.wait_with_output().unwrap()).contains("installed already"));
    assert_installed(&user);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn the_usual_variables_name_a_proxy_and_the_hosts_that_need_none() {
    let origin = Server::of_file(tiny(), WHOLE);
    let proxy = Server::start(|request, stream| {
        if request.line.starts_with("CONNECT") {
            stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            Request::read(stream);
        }
        send_file(stream, &tiny(), None, WHOLE);
    });
    for (variable, exempt, requests) in
        [("http_proxy", "", [0, 1]), ("ALL_PROXY", "", [0, 2]), ("HTTP_PROXY", "127.0.0.1", [1, 2])]
    {
        let user = User::new();
        let mut command = user.command(&get(&origin));
        success(command.env(variable, &proxy.address).env("NO_PROXY", exempt).output().unwrap());
        assert_installed(&user);
        assert_eq!([origin.requests().len(), proxy.requests().len()], requests, "{variable}");
    }
}

#[test]
fn https_goes_through_a_tunnel_and_is_encrypted() {
    let (origin, (heard, first_byte)) = (Server::of_file(tiny(), WHOLE), mpsc::channel());
    let proxy = Server::start(move |_, stream| {
        let mut byte = [0];
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        stream.read_exact(&mut byte).unwrap();
        heard.send(byte[0]).unwrap();
    });
    let user = User::new();
    let mut command = user.command(&get(&origin).replace("http:", "https:"));
    failure(command.env("HTTPS_PROXY", &proxy.address).output().unwrap(), "through the proxy");
    assert_eq!(proxy.requests()[0].line, origin.address.replace("http://", "CONNECT "));
    const TLS_HANDSHAKE: u8 = 22;
    assert_eq!(first_byte.recv().unwrap(), TLS_HANDSHAKE);
}
