//! Rules as KataGo spells them: a JSON object, or the same fields run together in one word.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Counting, HandicapBonus, KoRule, Rules, Tax, UnknownRules};

const KO: [(&str, KoRule); 3] = [
    ("SIMPLE", KoRule::Simple),
    ("POSITIONAL", KoRule::Positional),
    ("SITUATIONAL", KoRule::Situational),
];
const SCORING: [(&str, Counting); 2] =
    [("AREA", Counting::Area), ("TERRITORY", Counting::Territory)];
const TAX: [(&str, Tax); 3] = [("NONE", Tax::None), ("SEKI", Tax::Seki), ("ALL", Tax::All)];
const BONUS: [(&str, HandicapBonus); 3] =
    [("0", HandicapBonus::Zero), ("N", HandicapBonus::N), ("N-1", HandicapBonus::NMinusOne)];
/// The fields' names in the one-word form.
const SHORT_KEYS: [(&str, &str); 9] = [
    ("komi", "komi"),
    ("scoring", "scoring"),
    ("ko", "ko"),
    ("score", "scoring"),
    ("tax", "tax"),
    ("sui", "suicide"),
    ("button", "hasButton"),
    ("whb", "whiteHandicapBonus"),
    ("fpok", "friendlyPassOk"),
];

impl Rules {
    pub const MOST_KATAGO_KOMI: f64 = 400.0;

    pub fn to_katago_json(self) -> Value {
        json!({
            "friendlyPassOk": self.removes_dead && self.counting == Counting::Area,
            "hasButton": self.has_button,
            "ko": name_of(self.ko, &KO),
            "scoring": name_of(self.counting, &SCORING),
            "suicide": self.suicide,
            "tax": name_of(self.tax, &TAX),
            "whiteHandicapBonus": name_of(self.handicap_bonus, &BONUS),
        })
    }

    /// The komi that KataGo gives an object of rules with none.
    pub fn katago_komi(self) -> f64 {
        match self {
            Self { counting: Counting::Territory, .. } => 6.5,
            Self { has_button: true, .. } => 7.0,
            _ => 7.5,
        }
    }

    /// These rules, with the named fields changed. A way of counting brings its usual tax, unless
    /// that is named too.
    pub fn with_katago_fields(mut self, fields: &Map<String, Value>) -> Result<Self, String> {
        let (mut tax, mut usual_tax) = (None, self.tax);
        for (key, value) in fields {
            let flag = || value.as_bool().ok_or_else(|| format!("{key} is true or false"));
            match key.as_str() {
                "ko" => self.ko = one_of(&KO, key, value)?,
                "scoring" | "score" => {
                    self.counting = one_of(&SCORING, key, value)?;
                    usual_tax = self.counting.usual_tax();
                }
                "tax" => tax = Some(one_of(&TAX, key, value)?),
                "whiteHandicapBonus" => self.handicap_bonus = one_of(&BONUS, key, value)?,
                "suicide" => self.suicide = flag()?,
                "friendlyPassOk" => self.removes_dead = flag()?,
                "hasButton" => self.has_button = flag()?,
                _ => return Err(format!("there is no field '{key:.40}'")),
            }
        }
        self.tax = tax.unwrap_or(usual_tax);
        if self.has_button && self.counting == Counting::Territory {
            return Err("the button needs AREA scoring".into());
        }
        // Capturing dead stones would cost points under territory counting, so they always come off.
        self.removes_dead |= self.counting == Counting::Territory;
        Ok(self)
    }

    /// These rules with just one field changed, to a value in either case.
    pub fn with_katago_field(self, key: &str, value: &str) -> Result<Self, String> {
        let flag = value.to_ascii_lowercase().parse().map(Value::Bool);
        let mut fields = Map::deserialize(self.to_katago_json()).expect("it is an object");
        let key = if key == "score" { "scoring" } else { key };
        fields.insert(key.into(), flag.unwrap_or_else(|_| value.to_ascii_uppercase().into()));
        self.with_katago_fields(&fields)
    }

    /// Reads a name, a JSON object or a word such as `koSIMPLEscoreAREAtaxNONEsui0`, and gives the
    /// komi that comes with it. A field that is left out is as in Tromp-Taylor.
    pub fn from_katago_text(text: &str) -> Result<(Self, f64), String> {
        let text = text.trim();
        if let Ok(rules) = text.parse::<Self>() {
            return Ok((rules, if rules == Self::NEW_ZEALAND { 7.0 } else { rules.katago_komi() }));
        }
        let mut fields = if text.starts_with('{') {
            serde_json::from_str(text).map_err(|error| format!("bad JSON: {error}"))?
        } else {
            fields_of_a_word(text).ok_or_else(|| UnknownRules.to_string())?
        };
        let in_range = |komi: Value| {
            let komi = komi.as_f64().filter(|komi| komi.abs() <= Self::MOST_KATAGO_KOMI);
            komi.ok_or("komi is a number from -400 to 400")
        };
        let komi = fields.remove("komi").map(in_range).transpose()?;
        let rules = Self::TROMP_TAYLOR.with_katago_fields(&fields)?;
        Ok((rules, komi.unwrap_or(rules.katago_komi())))
    }
}

/// Keys are in small letters, and values have none.
fn fields_of_a_word(mut rest: &str) -> Option<Map<String, Value>> {
    let mut fields = Map::new();
    while !rest.is_empty() || fields.is_empty() {
        let (short, key) = SHORT_KEYS.into_iter().find(|(short, _)| rest.starts_with(short))?;
        rest = &rest[short.len()..];
        let value;
        (value, rest) = rest.split_at(rest.find(char::is_lowercase).unwrap_or(rest.len()));
        let value = match (short, value) {
            (_, "") => return None,
            ("sui" | "button" | "fpok", "0" | "1") => json!(value == "1"),
            ("komi", _) => json!(value.parse::<f64>().ok()?),
            _ => json!(value),
        };
        fields.insert(key.into(), value);
    }
    Some(fields)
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
    fn rules_are_read_in_every_form_with_their_komi() {
        let superko = Rules { ko: KoRule::Positional, ..Rules::JAPANESE };
        let button = Rules { has_button: true, ..Rules::AGA };
        for (text, read) in [
            ("koPOSITIONALscoreTERRITORYtaxSEKIsui0", (superko, 6.5)),
            ("koPOSITIONALscoreAREAtaxNONEsui1komi-2.5", (Rules::TROMP_TAYLOR, -2.5)),
            ("koSITUATIONALscoreAREAtaxNONEsui0button1whbN-1fpok1", (button, 7.0)),
            (r#"{"scoring":"TERRITORY","suicide":false,"komi":3}"#, (superko, 3.0)),
            (" Stone_Scoring ", (Rules::STONE_SCORING, 7.5)),
            ("nz", (Rules::NEW_ZEALAND, 7.0)),
        ] {
            assert_eq!(Rules::from_katago_text(text), Ok(read), "{text}");
        }
        for unknown in ["", "komi", "kosher", "koSIMPLEsui2", "koé", "chess", r#"{"komi":401}"#] {
            assert!(Rules::from_katago_text(unknown).is_err(), "{unknown}");
        }
    }
}
