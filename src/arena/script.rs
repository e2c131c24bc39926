//! Regression scripts in the `.tst` format of gogui-regress.

use std::path::{Path, PathBuf};

use fancy_regex::Regex;

use super::error::Error;
use crate::files;
use crate::gtp::controller::{Reply, excerpt};

pub struct Script {
    pub path: PathBuf,
    pub(super) steps: Vec<ScriptLine>,
}

/// A command, with its id if it has one, and the check on the line below it.
pub(super) struct ScriptLine {
    pub line: usize,
    pub command: String,
    pub check: Option<Check>,
}

pub(super) struct Check {
    /// What stands between the brackets.
    pub text: String,
    pub is_known_failure: bool,
    is_negated: bool,
    pattern: Regex,
}

impl Check {
    fn parse(text: &str) -> Result<Self, String> {
        let bracketed = text.strip_suffix('*');
        let is_known_failure = bracketed.is_some();
        let inner = bracketed.unwrap_or(text).strip_prefix('[').and_then(|t| t.strip_suffix(']'));
        let text = inner.ok_or("a check is `#? [PATTERN]` or `#? [PATTERN]*`, and no more")?.trim();
        let negated = text.strip_prefix('!');
        let source = negated.unwrap_or(text);
        // Alone first, so that a stray bracket cannot pair up with the ones put around it.
        let pattern = Regex::new(source)
            .and_then(|_| Regex::new(&format!(r"(?ms)\A(?:{source})\z")))
            .map_err(|cause| format!("bad pattern `{}`: {cause}", excerpt(source)))?;
        Ok(Self { text: text.to_owned(), is_known_failure, is_negated: negated.is_some(), pattern })
    }

    /// An error fails every check, and so does a pattern that backtracks without end.
    pub fn accepts(&self, reply: &Reply) -> bool {
        let matches = || self.pattern.is_match(answer(reply));
        reply.is_success() && matches().is_ok_and(|matches| matches != self.is_negated)
    }
}

/// The part of a reply that is checked: all that follows its first space.
pub(super) fn answer(reply: &Reply) -> &str {
    reply.whole.split_once(' ').map_or("", |(_, answer)| answer.trim())
}

impl Script {
    /// Reads scripts. `@FILE` stands for the names in that file, one a line.
    pub fn read_all(names: &[PathBuf]) -> Result<Vec<Self>, Error> {
        let mut scripts = Vec::new();
        names.iter().try_for_each(|name| Self::read_into(&mut scripts, name, &mut Vec::new()))?;
        Ok(scripts)
    }

    fn read_into(
        scripts: &mut Vec<Self>,
        name: &Path,
        open_lists: &mut Vec<PathBuf>,
    ) -> Result<(), Error> {
        let list = name.to_str().and_then(|name| name.strip_prefix('@')).map(Path::new);
        let path = list.unwrap_or(name);
        let text =
            std::fs::File::open(path).and_then(files::read_text).map_err(Error::reading(path))?;
        if list.is_none() {
            scripts.push(Self::parse(path, &text)?);
            return Ok(());
        }
        if open_lists.iter().any(|open| open == path) {
            return Err(Error::about(path, "the list includes itself"));
        }
        open_lists.push(path.to_owned());
        let before = scripts.len();
        for name in text.lines().map(str::trim) {
            if !name.is_empty() && !name.starts_with('#') {
                Self::read_into(scripts, Path::new(name), open_lists)?;
            }
        }
        open_lists.pop();
        if scripts.len() == before {
            return Err(Error::about(path, "the list names no script"));
        }
        Ok(())
    }

    fn parse(path: &Path, text: &str) -> Result<Self, Error> {
        let mut steps: Vec<ScriptLine> = Vec::new();
        for (text, line) in text.lines().map(str::trim).zip(1..) {
            if let Some(check) = text.strip_prefix("#?").map(str::trim) {
                let Some(step) = steps.last_mut().filter(|step| step.line + 1 == line) else {
                    return Err(Error::at(path, line, "a check must be right below its command"));
                };
                if !check.is_empty() {
                    step.check = Some(Check::parse(check).map_err(|e| Error::at(path, line, e))?);
                }
            } else if !text.is_empty() && !text.starts_with('#') {
                steps.push(ScriptLine { line, command: text.replace('\t', " "), check: None });
            }
        }
        if steps.is_empty() {
            return Err(Error::about(path, "it holds no command"));
        }
        Ok(Self { path: path.to_owned(), steps })
    }

    pub fn checks(&self) -> usize {
        self.steps.iter().filter(|step| step.check.is_some()).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_as_in_gogui_regress() {
        for (check, reply, accepted) in [
            ("[A1|B2]", "=10 B2", true),
            ("[A1|B2]", "= A11", false),
            ("[A1|A11]", "= A11", true),
            ("[pass]", "= PASS", false),
            ("[(?i)pass]", "= PASS", true),
            ("[!A1|B2]", "= C3", true),
            ("[!A1|B2]", "= B2", false),
            ("[!A1]", "? no", false),
            ("[.*]", "? no", false),
            ("[]", "=7", true),
            (r"[ W\+6\.5 ]", "= W+6.5 ", true),
            ("[a$.^b]", "= a\nb", true),
            ("[a]", "= a\nb", false),
            ("[[A-C][1-3]]*", "= B2", true),
            ("[(?!A1)A.]", "= A2", true),
        ] {
            let reply = Reply { whole: reply.to_owned(), elapsed: Default::default() };
            assert_eq!(Check::parse(check).unwrap().accepts(&reply), accepted, "{check} {reply:?}");
        }
    }

    #[test]
    fn a_misplaced_or_malformed_check_names_its_line() {
        for (text, line) in [
            ("#? [a]", 1),
            ("name\n\n#? [a]", 3),
            ("name\n# why\n#? [a]", 3),
            ("name\n#? [a]\n#? [b]", 3),
            ("name\n#? [a] # why", 2),
            ("name\n#? a", 2),
            ("name\n#? [a)(b]", 2),
        ] {
            let error = Script::parse(Path::new("t"), text).err().unwrap().to_string();
            assert!(error.starts_with(&format!("t:{line}: ")), "{text}: {error}");
        }
        assert_eq!(Script::parse(Path::new("t"), "name\n#?\nname\n #? [a]").unwrap().checks(), 1);
    }
}
