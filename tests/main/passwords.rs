//! A stream's password or key is never shown.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::support::program::Program;
use kibitz_testing::Home;

#[test]
fn no_complaint_quotes_a_password() {
    // A server that hangs up on everyone.
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let place = server.local_addr().unwrap();
    std::thread::spawn(move || server.incoming().for_each(drop));

    let home = Home::new();
    let [http, rtsp, other] = ["http", "rtsp", "rstp"]
        .map(|scheme| format!("{scheme}://ann:sesame@{place}/sesame/v?key=sesame"));
    for (flags, code, words) in [
        (&["track", &*http][..], 1, "the stream gives no video"),
        (&["track", &rtsp], 1, "the stream gives no video"),
        (&["track", &other], 1, "use rtsp://"),
        (&["locate", "a.jpg", &rtsp], 2, "unexpected argument"),
        (&[&rtsp], 2, "unrecognized subcommand"),
        (&["locate", &http], 1, "no such file"),
    ] {
        let ran = home.kibitz(flags);
        ran.refused(code, words);
        assert!(!ran.stderr.contains("sesame"), "{}", ran.stderr);
    }
}

#[test]
fn a_password_with_the_marks_of_an_address_reaches_the_camera_as_it_was_typed() {
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let place = server.local_addr().unwrap();
    let (tell, logins) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        for mut client in server.incoming().flatten() {
            let head = BufReader::new(&client).lines().map_while(Result::ok);
            let mut head = head.take_while(|line| !line.is_empty());
            let login = head.find_map(|it| Some(it.strip_prefix("Authorization: ")?.to_owned()));
            head.for_each(drop);
            login.map(|login| tell.send(login));
            let challenge = "WWW-Authenticate: Basic realm=\"camera\"\r\nContent-Length: 0";
            let _ = write!(client, "HTTP/1.1 401 Unauthorized\r\n{challenge}\r\n\r\n");
        }
    });
    let home = Home::new();
    home.kibitz(&["track", &format!("http://ann:a#b/c?d@{place}/video")])
        .refused(
            1,
            &format!("http://{place}/video: the stream gives no video"),
        );
    assert_eq!(logins.try_recv().unwrap(), "Basic YW5uOmEjYi9jP2Q=");

    let ran = home.kibitz(&["track", &format!("ann:sesame@{place}/video")]);
    ran.refused(1, "put http:// or rtsp:// before it");
    assert!(!ran.stderr.contains("sesame"), "{}", ran.stderr);
}
