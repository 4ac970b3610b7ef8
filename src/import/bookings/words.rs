//! The words for power types and statuses.

use itertools::Itertools;

use crate::model::Power;

const POWERS: [(Power, &str); 5] = [
    (Power::Combustion, "ice|icev|combustion|internalcombustion|petrol|gasoline|diesel|benzin|conventional"),
    (Power::Hybrid, "hybrid|hev|phev|mhev|petrolelectric|dieselelectric"),
    (Power::Electric, "bev|ev|electric|battery|batteryelectric|elektro|elektrisch"),
    (Power::Gas, "gas|lpg|cng|lng|hydrogen|h2|fcev|fuelcell"),
    (Power::Unpowered, "unpowered|none|towed|towable|static"),
];

const CANCELLED: &str = "cancel|cancelled|canceled|cxl|cxld|canx|cancelado|storno|storniert|annulé|deleted|withdrawn|void|rejected|rolled|noshow";

/// Letters and digits only, in lower case.
pub(super) fn plain(text: &str) -> String {
    text.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// "Cancelled", or "Cancelled by shipper".
pub(super) fn is_cancelled(status: &str) -> bool {
    let first_word = status.split_whitespace().next().unwrap_or_default();
    [status, first_word].map(plain).iter().any(|word| CANCELLED.split('|').contains(word.as_str()))
}

pub(super) fn power(text: &str) -> Result<Option<Power>, String> {
    let word = plain(text);
    match POWERS.iter().find(|(_, names)| names.split('|').any(|name| name == word)) {
        Some(&(power, _)) => Ok(Some(power)),
        None if word.contains("hybrid") => Ok(Some(Power::Hybrid)),
        None if matches!(word.as_str(), "" | "na" | "unknown") => Ok(None),
        None => Err(format!("\"{text}\" is no known power type; use ICE, BEV, hybrid, gas or none")),
    }
}
