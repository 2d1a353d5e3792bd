//! Words that are replaced for good, each by as many `x` as it has bytes, which keeps sizes true.

use std::sync::LazyLock;

use regex_lite::{Captures, Regex};

use super::volatile::replace_word;

/// A masked word of this length is not a part of another by chance.
const UNMISTAKABLE: usize = 8;

/// Anybody's home directory, however its separators are spelled or escaped. The groups are what leads up to the
/// account's name, the name, and what follows it.
static HOME: LazyLock<Regex> = LazyLock::new(|| {
    let homes = r#"\bUsers|\b[A-Za-z]:[\\/]+(?i:users)|Documents and Settings|(?:^|[\s"'=:(]|\.\./\.\.|wsl[.$]\w*[\\/]+[\w.-]+|/var|/usr)[\\/]+home|/run/media"#;
    Regex::new(&format!(r#"((?:{homes})[\\/]+)(?:([^\\/"\n]+)([\\/])|([\w.-]+)("|$))"#)).expect("it is fixed")
});

#[derive(Clone, Debug, Default)]
pub struct Masks {
    /// With whether any input has held each.
    words: Vec<(String, bool)>,
    pub(crate) homes: bool,
}

impl Masks {
    pub fn add(&mut self, word: &str) {
        let capitalised =
            word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)).collect();
        let spellings = [word.to_owned(), word.to_lowercase(), word.to_uppercase(), capitalised];
        self.words.extend(spellings.map(|spelling| (spelling, word.len() >= UNMISTAKABLE)));
    }

    /// A short word in our `own` text that no input has held is ours, and a replay will say it again.
    pub fn apply(&mut self, mut text: String, own: bool) -> String {
        if self.homes {
            let mask = |found: &Captures<'_>| {
                let part = |at: usize| found.get(at).or(found.get(at + 2)).map_or("", |part| part.as_str());
                format!("{}{}{}", &found[1], "x".repeat(part(2).len()), part(3))
            };
            text = HOME.replace_all(&text, mask).into_owned();
        }
        for (word, met) in self.words.iter_mut().filter(|(_, met)| *met || !own) {
            let mask = "x".repeat(word.len());
            let masked = match word.len() < UNMISTAKABLE {
                true => replace_word(&text, word, &mask),
                false => text.replace(&*word, &mask),
            };
            *met |= masked != text;
            text = masked;
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_is_masked_in_every_spelling_of_its_home() {
        let mut masks = Masks { homes: true, ..Masks::default() };
        for text in [
            r"C:\Users\Jo Ann\a.png",
            r#"{"path":"c:\\users\\Jo Ann\\a.png"}"#,
            "../../Users/Jo Ann/a.png",
            "../../../home/Jo Ann/a.png",
            "/mnt/c/Users/Jo Ann/a.png",
            r"\\wsl.localhost\Ubuntu-24.04\home\Jo Ann\a.png",
            "It lies in /home/Jo Ann/a.png.",
            r#"{"folder": "/home/Jo_Ann"}"#,
        ] {
            let wanted = text.replace("Jo Ann", "xxxxxx").replace("Jo_Ann", "xxxxxx");
            assert_eq!(masks.apply(text.to_owned(), false), wanted);
        }
        for text in
            ["[ROOT]/home/mods/a.png", "textures/home/door/a.png", "../home/door/a.png", "m:home/door/a"]
        {
            assert_eq!(masks.apply(text.to_owned(), false), text);
        }
    }

    #[test]
    fn a_word_of_our_own_stays_until_an_input_holds_it() {
        let mut masks = Masks::default();
        masks.add("will");
        assert_eq!(masks.apply("It will do.".into(), true), "It will do.");
        assert_eq!(masks.apply("by Will".into(), false), "by xxxx");
        assert_eq!(masks.apply("Will will do.".into(), true), "xxxx will do.");
    }
}
