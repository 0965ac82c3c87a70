//! A broker's address, and what it takes to be let in.

use std::fmt;
use std::path::Path;

use percent_encoding::percent_decode_str;
use rumqttc::{MqttOptions, TlsConfiguration, Transport};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use url::Url;

use crate::broadcast::BroadcastError;
use crate::secret::Secret;
use crate::tls::install_cryptography;
use kibitz_capture::without_secrets;
use kibitz_ecs::settings::BroadcastSettings;
use kibitz_game::cause;

const PASSWORD_VARIABLE: &str = "KIBITZ_MQTT_PASSWORD";

const DEFAULT_PORT: u16 = 1883;
const DEFAULT_TLS_PORT: u16 = 8883;
const DEFAULT_PREFIX: &str = "kibitz";

/// Where systems keep the certificates that they trust, in one file.
const SYSTEM_CERTIFICATES: [&str; 3] = [
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/cert.pem",
];

/// `mqtt[s]://[user[:password]@]host[:port][/prefix]`. Its `Display` has no user or password.
pub(super) struct Broker {
    is_secure: bool,
    user: Option<String>,
    password: Option<Secret>,
    host: String,
    port: u16,
    /// What all topics begin with, which keeps two halls on one broker apart.
    pub prefix: String,
}

fn split_scheme(typed: &str) -> Option<(bool, &str)> {
    let (scheme, rest) = typed.trim().split_once("://")?;
    match &*scheme.to_lowercase() {
        "mqtt" => Some((false, rest)),
        "mqtts" => Some((true, rest)),
        _ => None,
    }
}

/// Whether a source is a broker.
pub fn is_broker(typed: &str) -> bool {
    split_scheme(typed).is_some()
}

impl Broker {
    pub fn new(typed: &str) -> Result<Self, BroadcastError> {
        Self::read(typed).ok_or_else(|| {
            BroadcastError(format!(
                "{} is no broker's address; write it like mqtt://host, or like \
                 mqtts://user@host:8883/hall",
                without_secrets(typed)
            ))
        })
    }

    fn read(typed: &str) -> Option<Self> {
        let (is_secure, rest) = split_scheme(typed)?;
        // The login is cut off first, because a password is typed with `/` and `@` unescaped.
        let (login, place) = rest.rsplit_once('@').unwrap_or(("", rest));
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let url = Url::parse(&format!("mqtt://{place}")).ok()?;
        let default_port = if is_secure {
            DEFAULT_TLS_PORT
        } else {
            DEFAULT_PORT
        };
        let given = |text: &str| {
            (!text.is_empty()).then(|| percent_decode_str(text).decode_utf8_lossy().into_owned())
        };
        let prefix =
            given(url.path().trim_matches('/')).unwrap_or_else(|| DEFAULT_PREFIX.to_owned());
        let is_plain = |text: &str| !text.contains(|c: char| "+#?$=".contains(c) || c.is_control());
        let broker = Self {
            is_secure,
            user: given(user),
            password: given(password).map(Secret),
            host: url.host_str()?.to_owned(),
            port: url.port().unwrap_or(default_port),
            prefix,
        };
        (is_plain(place) && is_plain(&broker.prefix)).then_some(broker)
    }

    pub fn options(
        &self,
        id: &str,
        settings: &BroadcastSettings,
    ) -> Result<MqttOptions, BroadcastError> {
        let mut options = MqttOptions::new(format!("kibitz-{id}"), &self.host, self.port);
        if let Some(user) = &self.user {
            let password = match self.password.clone() {
                None => Secret::find(PASSWORD_VARIABLE, &settings.password_file, "password_file")?,
                given => given,
            };
            options.set_credentials(user, password.map(|secret| secret.0).unwrap_or_default());
        }
        if self.is_secure {
            install_cryptography();
            options.set_transport(Transport::Tls(TlsConfiguration::Simple {
                ca: certificates(&settings.ca_file)?,
                alpn: None,
                client_auth: None,
            }));
        }
        Ok(options)
    }

    pub fn login_refused(&self) -> String {
        format!(
            "{self}: the broker refused the login; give the user as in mqtt://user@host, and the \
             password in {PASSWORD_VARIABLE}"
        )
    }
}

fn certificates(chosen: &Path) -> Result<Vec<u8>, BroadcastError> {
    let system = SYSTEM_CERTIFICATES.map(Path::new);
    let file = if chosen.as_os_str().is_empty() {
        system
            .into_iter()
            .find(|file| file.exists())
            .unwrap_or(system[0])
    } else {
        chosen
    };
    let refuse = |why: &str| {
        BroadcastError(format!(
            "{}: no certificate can be read ({why}); name a PEM file as `ca_file` in the settings",
            file.display()
        ))
    };
    let pem = std::fs::read(file).map_err(|error| refuse(&cause(&error)))?;
    CertificateDer::from_pem_slice(&pem).map_err(|_| refuse("it holds none"))?;
    Ok(pem)
}

impl fmt::Display for Broker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.is_secure { "mqtts" } else { "mqtt" };
        write!(f, "{scheme}://{}:{}", self.host, self.port)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_read_with_whatever_it_leaves_out() {
        for (typed, shown, prefix, password) in [
            ("mqtt://hub", "mqtt://hub:1883", "kibitz", None),
            (" MQTTS://me@hub/a/b/", "mqtts://hub:8883", "a/b", None),
            (
                "mqtt://me:p/a@s%20s@[::1]:7/a",
                "mqtt://[::1]:7",
                "a",
                Some("p/a@s s"),
            ),
            ("mqtt://[::1]", "mqtt://[::1]:1883", "kibitz", None),
        ] {
            let broker = Broker::new(typed).unwrap();
            assert_eq!((&*broker.to_string(), &*broker.prefix), (shown, prefix));
            assert_eq!(broker.password.map(|secret| secret.0).as_deref(), password);
        }
    }

    #[test]
    fn a_bad_address_is_refused_without_its_password() {
        for typed in [
            "hub",
            "mqtt://",
            "mqtt://me:secret@hub:port",
            "mqtt://hub/a/#",
        ] {
            assert!(!Broker::new(typed).err().unwrap().0.contains("secret"));
        }
    }
}
