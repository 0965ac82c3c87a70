//! Cameras and a stand-in for Lichess with TLS, on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::{Arc, Mutex};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::support::program::Program;
use kibitz_testing::footage::{OPENING_IN_PGN, VIDEO};
use kibitz_testing::pgn::movetext;
use kibitz_testing::{Home, Running, wait_until};

const TRUSTED: &str = ".config/kibitz/certificates/127.0.0.1.pem";

/// Makes `NAME.pem` and `NAME.key`.
fn certify(home: &Home, name: &str, flags: &str) {
    let arguments = format!(
        "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -keyout {name}.key \
         -out {name}.pem {flags}"
    );
    let mut command = Command::new("openssl");
    command
        .args(arguments.split(' '))
        .current_dir(home.folder());
    assert!(command.output().unwrap().status.success());
}

/// Gives every request this answer, over TLS. Returns its address and the lines that it has heard.
fn serve(home: &Home, name: &str, answer: Vec<u8>) -> (String, Arc<Mutex<Vec<String>>>) {
    let certificate = CertificateDer::from_pem_file(home.path(&format!("{name}.pem"))).unwrap();
    let key = PrivateKeyDer::from_pem_file(home.path(&format!("{name}.key"))).unwrap();
    #[expect(deprecated, reason = "Kibitz is built with this provider alone")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = config.unwrap().with_no_client_auth();
    let config = Arc::new(config.with_single_cert(vec![certificate], key).unwrap());
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("https://{}/video?pwd=sesame", server.local_addr().unwrap());
    let heard = Arc::new(Mutex::new(Vec::new()));
    let log = heard.clone();
    std::thread::spawn(move || {
        for client in server.incoming().flatten() {
            let mut tls = StreamOwned::new(ServerConnection::new(config.clone()).unwrap(), client);
            let lines = BufReader::new(&mut tls).lines().map_while(Result::ok);
            log.lock()
                .unwrap()
                .extend(lines.take_while(|line| !line.is_empty()));
            // A client that refuses the certificate has hung up.
            let _ = tls.write_all(&answer).and_then(|()| tls.flush());
        }
    });
    (address, heard)
}

fn video() -> Vec<u8> {
    let head = format!("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", VIDEO.len());
    [head.as_bytes(), &VIDEO].concat()
}

#[test]
fn a_camera_hears_nothing_until_its_own_certificate_is_trusted() {
    for names in [
        "-subj /CN=camera -addext subjectAltName=IP:127.0.0.1",
        "-subj /CN=camera -addext subjectAltName=DNS:camera.test",
        "-subj /CN=axis-00408c123456",
    ] {
        let home = Home::new();
        certify(&home, "camera", names);
        certify(&home, "other", names);
        let (address, heard) = serve(&home, "camera", video());
        home.kibitz(&["track", &address]).refused(1, TRUSTED);
        home.write(TRUSTED, home.read("other.pem"));
        home.kibitz(&["track", &address]).refused(1, "not trusted");
        assert!(heard.lock().unwrap().is_empty());

        home.write(TRUSTED, home.read("camera.pem"));
        let pgn = home.kibitz(&["track", &address]).quietly();
        assert_eq!(movetext(&pgn), OPENING_IN_PGN, "{names}");
    }
}

#[test]
fn a_trusted_authority_vouches_only_for_the_name_that_it_signed() {
    let home = Home::new();
    certify(&home, "club", "-subj /CN=club");
    home.write(TRUSTED, home.read("club.pem"));
    let signed = "-subj /CN=camera -CA club.pem -CAkey club.key -addext subjectAltName";
    for (name, code) in [("IP:127.0.0.1", 0), ("DNS:other.test", 1)] {
        certify(&home, "camera", &format!("{signed}={name}"));
        let (address, _) = serve(&home, "camera", video());
        assert_eq!(home.kibitz(&["track", &address]).code, code, "{name}");
    }
}

#[test]
fn a_redirect_is_checked_too_and_a_wrong_password_is_no_fault_of_the_certificate() {
    let home = Home::new();
    certify(&home, "camera", "-subj /CN=camera");
    certify(&home, "other", "-subj /CN=camera");
    home.write(TRUSTED, home.read("camera.pem"));
    let (other, heard) = serve(&home, "other", video());
    let redirect = format!("HTTP/1.0 302 Found\r\nLocation: {other}\r\n\r\n");
    let (address, _) = serve(&home, "camera", redirect.into());
    home.kibitz(&["track", &address]).refused(1, "not trusted");
    assert!(heard.lock().unwrap().is_empty());

    let (address, _) = serve(&home, "camera", b"HTTP/1.0 401 No\r\n\r\n".into());
    home.kibitz(&["track", &address]).refused(1, "the password");
}

#[test]
fn an_rtsps_stream_is_said_to_be_unchecked() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("rtsps://{}/sesame", server.local_addr().unwrap());
    std::thread::spawn(move || server.incoming().for_each(drop));
    let said = Home::new().kibitz(&["track", &address]).stderr;
    assert_eq!(said.matches("is not checked").count(), 1, "{said}");
    assert!(!said.contains("sesame"), "{said}");
}

#[test]
fn a_push_trusts_the_systems_authorities_and_no_others() {
    let home = Home::with_video();
    certify(&home, "school", "-subj /CN=school");
    certify(&home, "other", "-subj /CN=other");
    let signed = "-subj /CN=site -CA school.pem -CAkey school.key -addext \
        subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    certify(&home, "site", signed);
    let (address, heard) = serve(&home, "site", b"HTTP/1.0 401 No\r\n\r\n".into());
    let round = address.replace("video?pwd=sesame", "broadcast/a/b/aB3dEf7h");
    for (roots, is_trusted) in [("other.pem", false), ("school.pem", true)] {
        let mut command =
            home.command(&["track", "game.mp4", "--push", &round, "--scores", "never"]);
        let _running = Running::new(
            command
                .env("LICHESS_TOKEN", "sesame")
                .env("SSL_CERT_FILE", roots),
        );
        wait_until("the push", 50, || {
            home.read("stderr").contains("has not taken")
        });
        assert_eq!(
            heard.lock().unwrap().concat().contains("sesame"),
            is_trusted
        );
    }
}
