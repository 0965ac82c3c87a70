//! A stream's password or key is never shown.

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
