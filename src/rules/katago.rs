//! Rules as KataGo spells them: a JSON object, or the same fields run together in one word.

use serde_json::{Map, Value, json};

use super::{Counting, HandicapBonus, KoRule, Rules};

const KO: [(&str, KoRule); 3] = [
    ("SIMPLE", KoRule::Simple),
    ("POSITIONAL", KoRule::Positional),
    ("SITUATIONAL", KoRule::Situational),
];
const SCORING: [(&str, Counting); 2] =
    [("AREA", Counting::Area), ("TERRITORY", Counting::Territory)];
/// Our tax on points in seki comes with territory counting, and only with it.
const TAX: [(&str, Option<Counting>); 3] =
    [("NONE", Some(Counting::Area)), ("SEKI", Some(Counting::Territory)), ("ALL", None)];
const BONUS: [(&str, HandicapBonus); 3] =
    [("0", HandicapBonus::Zero), ("N", HandicapBonus::N), ("N-1", HandicapBonus::NMinusOne)];
/// The fields' names in the one-word form.
const SHORT_KEYS: [(&str, &str); 7] = [
    ("ko", "ko"),
    ("score", "scoring"),
    ("tax", "tax"),
    ("sui", "suicide"),
    ("button", "hasButton"),
    ("whb", "whiteHandicapBonus"),
    ("fpok", "friendlyPassOk"),
];

const NO_BUTTON: &str = "button Go is not supported";
const NO_SUCH_TAX: &str = "tax is NONE with AREA scoring and SEKI with TERRITORY scoring";

/// Our rules that are closest to some of KataGo's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nearest {
    pub rules: Rules,
    /// Why they are not the same, if they are not.
    pub difference: Option<&'static str>,
}

impl Rules {
    pub fn to_katago_json(self) -> Value {
        json!({
            "friendlyPassOk": self.removes_dead && self.counting == Counting::Area,
            "hasButton": false,
            "ko": name_of(self.ko, &KO),
            "scoring": name_of(self.counting, &SCORING),
            "suicide": self.suicide,
            "tax": name_of(Some(self.counting), &TAX),
            "whiteHandicapBonus": name_of(self.handicap_bonus, &BONUS),
        })
    }

    /// These rules, with the named fields changed.
    pub fn with_katago_fields(mut self, fields: &Map<String, Value>) -> Result<Nearest, String> {
        let (mut tax, mut difference) = (None, None);
        for (key, value) in fields {
            let flag = || value.as_bool().ok_or_else(|| format!("{key} is true or false"));
            match key.as_str() {
                "ko" => self.ko = one_of(&KO, key, value)?,
                "scoring" => self.counting = one_of(&SCORING, key, value)?,
                "tax" => tax = Some(one_of(&TAX, key, value)?),
                "whiteHandicapBonus" => self.handicap_bonus = one_of(&BONUS, key, value)?,
                "suicide" => self.suicide = flag()?,
                "friendlyPassOk" => self.removes_dead = flag()?,
                "hasButton" => difference = flag()?.then_some(NO_BUTTON),
                _ => return Err(format!("there is no field '{key:.40}'")),
            }
        }
        if tax.is_some_and(|counting| counting != Some(self.counting)) {
            difference = difference.or(Some(NO_SUCH_TAX));
        }
        // Capturing dead stones would cost points under territory counting, so they always come off.
        self.removes_dead |= self.counting == Counting::Territory;
        Ok(Nearest { rules: self, difference })
    }

    /// Reads one of our names, one of KataGo's, or a word such as `koSIMPLEscoreAREAtaxNONEsui0`.
    pub fn from_katago_text(text: &str) -> Option<Nearest> {
        let near = |rules, why| Some(Nearest { rules, difference: Some(why) });
        match text.replace(['-', '_', ' '], "").to_ascii_lowercase().as_str() {
            "stonescoring" | "ancientarea" => {
                return near(
                    Self { handicap_bonus: HandicapBonus::Zero, ..Self::CHINESE },
                    NO_SUCH_TAX,
                );
            }
            "ancientterritory" => return near(Self::JAPANESE, NO_SUCH_TAX),
            "agabutton" => return near(Self::AGA, NO_BUTTON),
            _ => {}
        }
        if let Ok(rules) = text.parse() {
            return Some(Nearest { rules, difference: None });
        }
        // Keys are in small letters, and values have none.
        let (mut rest, mut fields) =
            (text.split("komi").next().filter(|it| !it.is_empty())?, Map::new());
        while !rest.is_empty() {
            let (short, key) = SHORT_KEYS.into_iter().find(|(short, _)| rest.starts_with(short))?;
            rest = &rest[short.len()..];
            let value;
            (value, rest) = rest.split_at(rest.find(char::is_lowercase).unwrap_or(rest.len()));
            let is_flag = matches!(short, "sui" | "button" | "fpok") && matches!(value, "0" | "1");
            fields.insert(key.into(), if is_flag { json!(value == "1") } else { json!(value) });
        }
        Self::SIMPLE.with_katago_fields(&fields).ok()
    }
}

fn one_of<T: Copy>(choices: &[(&str, T)], key: &str, value: &Value) -> Result<T, String> {
    let found = choices.iter().find(|(name, _)| value.as_str() == Some(name));
    found.map(|(_, choice)| *choice).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(name, _)| format!("\"{name}\"")).collect();
        format!("{key} is one of {}", names.join(", "))
    })
}

fn name_of<T: PartialEq>(value: T, choices: &[(&'static str, T)]) -> Option<&'static str> {
    choices.iter().find(|(_, choice)| *choice == value).map(|(name, _)| *name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_one_word_form_gives_the_nearest_rules_and_says_if_they_differ() {
        let read =
            |text| Rules::from_katago_text(text).map(|it| (it.rules, it.difference.is_some()));
        let superko = Rules { ko: KoRule::Positional, ..Rules::JAPANESE };
        assert_eq!(read("koPOSITIONALscoreTERRITORYtaxSEKIsui0"), Some((superko, false)));
        assert_eq!(
            read("koPOSITIONALscoreAREAtaxNONEsui1komi7.5"),
            Some((Rules::TROMP_TAYLOR, false))
        );
        assert_eq!(
            read("koSITUATIONALscoreAREAtaxNONEsui0button1whbN-1fpok1"),
            Some((Rules::AGA, true))
        );
        assert_eq!(read("koSIMPLEscoreAREAtaxALLsui0"), Some((Rules::SIMPLE, true)));
        for unknown in ["", "komi", "kosher", "koSIMPLEsui2", "koé", "chess"] {
            assert_eq!(read(unknown), None, "{unknown}");
        }
    }
}
