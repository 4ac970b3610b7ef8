/// A unit of length or of weight.
pub trait Measure: Copy + PartialEq + 'static {
    /// Each with its size in metres or tonnes, and its spellings, the usual one first.
    const ALL: &'static [(Self, f64, &'static [&'static str])];
    const KIND: &'static str;

    fn entry(self) -> &'static (Self, f64, &'static [&'static str]) {
        Self::ALL.iter().find(|entry| entry.0 == self).expect("every unit is in its table")
    }

    fn size(self) -> f64 {
        self.entry().1
    }

    fn symbol(self) -> &'static str {
        self.entry().2[0]
    }

    fn parse(word: &str) -> Option<Self> {
        let word = word.trim().trim_end_matches('.').to_lowercase();
        Self::ALL.iter().find(|entry| entry.2.contains(&word.as_str())).map(|entry| entry.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum LengthUnit {
    Mm,
    Cm,
    M,
    In,
    Ft,
}

impl Measure for LengthUnit {
    const KIND: &'static str = "length";
    const ALL: &'static [(Self, f64, &'static [&'static str])] = &[
        (Self::Mm, 0.001, &["mm", "millimetre", "millimetres", "millimeter", "millimeters", "毫米"]),
        (Self::Cm, 0.01, &["cm", "cms", "centimetre", "centimetres", "centimeter", "centimeters", "厘米"]),
        (Self::M, 1.0, &["m", "mtr", "mtrs", "metre", "metres", "meter", "meters", "米"]),
        (Self::In, 0.0254, &["in", "inch", "inches", "\""]),
        (Self::Ft, 0.3048, &["ft", "foot", "feet", "'"]),
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum WeightUnit {
    Kg,
    T,
    Lb,
}

impl Measure for WeightUnit {
    const KIND: &'static str = "weight";
    const ALL: &'static [(Self, f64, &'static [&'static str])] = &[
        (Self::Kg, 0.001, &["kg", "kgs", "kilo", "kilos", "kilogram", "kilograms", "公斤", "千克"]),
        (Self::T, 1.0, &["t", "mt", "mts", "tonne", "tonnes", "ton", "tons", "tonnen", "吨", "噸", "トン", "톤"]),
        (Self::Lb, 0.000_453_592_37, &["lb", "lbs", "pound", "pounds"]),
    ];
}
