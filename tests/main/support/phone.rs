//! A phone without a browser: the requests that the page makes.

use std::time::{Duration, Instant};

use serde_json::Value;
use ureq::Agent;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use kibitz_testing::{Home, wait_until};

/// The source, on a port of loopback that the system chooses.
pub const PHONE: &str = "phone://127.0.0.1:0";
pub const FOLDER: &str = ".local/share/kibitz/phones";

/// The first `count` addresses that Kibitz has printed to pair phones.
pub fn printed_links(home: &Home, count: usize) -> Vec<String> {
    let links = || {
        let text = home.read("stderr");
        let lines = text.split_inclusive('\n').filter(|it| it.ends_with('\n'));
        let words = lines.flat_map(str::split_whitespace);
        Vec::from_iter(
            words
                .filter(|it| it.starts_with("https://"))
                .map(String::from),
        )
    };
    wait_until("the phones' addresses", 20, || links().len() >= count);
    links()[..count].to_vec()
}

#[derive(Clone)]
pub struct Sender {
    agent: Agent,
    pub page: String,
    pub token: String,
    loaded: Instant,
}

impl Sender {
    /// Not paired yet. It trusts only the certificate that Kibitz has made.
    pub fn new(home: &Home, link: &str) -> Self {
        Self::trusting(&home.read(&format!("{FOLDER}/127.0.0.1.pem")), link)
    }

    pub fn trusting(pem: &str, link: &str) -> Self {
        #[allow(deprecated, reason = "as in the program")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let root = Certificate::from_pem(pem.as_bytes()).unwrap();
        let tls = TlsConfig::builder().root_certs(RootCerts::new_with_certs(&[root]));
        let config = Agent::config_builder().http_status_as_error(false);
        Self {
            agent: config.proxy(None).tls_config(tls.build()).build().into(),
            page: link.split('#').next().unwrap().to_owned(),
            token: String::new(),
            loaded: Instant::now(),
        }
    }

    pub fn paired(home: &Home, link: &str) -> Self {
        let mut phone = Self::new(home, link);
        assert_eq!(phone.pair(link), 200);
        phone
    }

    /// Shows a link's code, and returns the status.
    pub fn pair(&mut self, link: &str) -> u16 {
        let (status, text) = self.post("pair", link.split_once('#').unwrap().1.as_bytes());
        if let Ok(answer) = serde_json::from_str::<Value>(&text) {
            self.token = answer["token"].as_str().unwrap().to_owned();
        }
        status
    }

    pub fn get(&self, path: &str) -> (u16, String) {
        let request = self.agent.get(format!("{}{path}", self.page));
        let request = request.header("Authorization", format!("Bearer {}", self.token));
        read(request.call().unwrap())
    }

    pub fn post(&self, path: &str, body: &[u8]) -> (u16, String) {
        let request = self.agent.post(format!("{}{path}", self.page));
        let request = request.header("Authorization", format!("Bearer {}", self.token));
        // A refusal closes the connection, which would break a long body off.
        read(request.header("Expect", "100-continue").send(body).unwrap())
    }

    /// Milliseconds on the page's clock. It starts far enough on for a game to lie in its past.
    pub fn now(&self) -> u128 {
        (self.loaded.elapsed() + Duration::from_secs(600)).as_millis()
    }

    pub fn post_frame(&self, jpeg: &[u8], taken: u128) -> u16 {
        let path = format!("frame?run=1&taken={taken}&sent={}", self.now());
        self.post(&path, jpeg).0
    }

    /// Sends a frame again until Kibitz has room for it. Like the page, it keeps below the rate limit.
    pub fn send(&self, jpeg: &[u8], taken: u128) {
        let next = Instant::now() + Duration::from_millis(35);
        wait_until("room for a frame", 30, || {
            let status = self.post_frame(jpeg, taken);
            assert!(matches!(status, 204 | 429 | 503), "{status}");
            status == 204
        });
        std::thread::sleep(next.saturating_duration_since(Instant::now()));
    }

    /// Asks until the view is as awaited, and returns it.
    pub fn await_view(&self, what: &str, is_so: impl Fn(&Value) -> bool) -> Value {
        let mut view = Value::Null;
        wait_until(what, 50, || {
            view = serde_json::from_str::<Value>(&self.get("view").1).unwrap_or_default()["view"]
                .take();
            !view.is_null() && is_so(&view)
        });
        view
    }
}

fn read(mut response: ureq::http::Response<ureq::Body>) -> (u16, String) {
    let text = response.body_mut().read_to_string().unwrap();
    (response.status().as_u16(), text)
}
