//! Puts a language's messages into a page's files.

use std::collections::BTreeMap;

use kibitz_ecs::settings::Asset;
use kibitz_language::{Language, say};

/// Where `text.js` takes the messages.
const PLACEHOLDER: &str = "{/* messages */}";

/// Messages by their names, with their variables left as `{$name}`, and texts by their English.
pub(crate) struct PageText(BTreeMap<String, String>);

impl PageText {
    /// `texts` are those that the server sends in English, each with its translation.
    pub fn new(language: &Language, texts: impl Iterator<Item = (String, String)>) -> Self {
        let names = Language::message_names().into_iter();
        let names = names.filter(|name| name.starts_with("page-") || name.starts_with("phone-"));
        let messages = names.map(|name| (name.clone(), say!(language, &name)));
        let code = ("language".to_owned(), language.code());
        Self(messages.chain(texts).chain([code]).collect())
    }

    /// A file's text. In HTML, `{{name}}` stands for a message.
    pub fn fill_in(&self, file: Asset) -> String {
        let text = file.text().into_owned();
        if !file.name.ends_with(".html") {
            return text.replace(PLACEHOLDER, &serde_json::json!(self.0).to_string());
        }
        self.0.iter().fold(text, |text, (name, words)| {
            let words = words.replace('&', "&amp;").replace('<', "&lt;");
            text.replace(&format!("{{{{{name}}}}}"), &words.replace('"', "&quot;"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_that_a_page_names_exists_and_stays_text() {
        let language = Language::new("de", Some("page-title = <b>\"A&B\"")).unwrap();
        let text = PageText::new(&language, std::iter::empty());
        for file in Asset::PAGE.into_iter().chain(Asset::PHONE) {
            assert!(!text.fill_in(file).contains("{{") || !file.name.ends_with(".html"));
            let is_name = |it: &&str| it.starts_with("page-") || it.starts_with("phone-");
            for name in file.built_in.split('"').filter(is_name) {
                assert!(text.0.contains_key(name), "{name}");
            }
        }
        assert!(
            text.fill_in(Asset::PAGE[0])
                .contains("<title>&lt;b>&quot;A&amp;B&quot;</title>")
        );
        assert_eq!(text.0["page-board"], "Brett {$number}");
    }
}
