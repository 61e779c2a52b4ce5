//! Units and currencies, in a form common to all languages.

#[derive(Debug, PartialEq)]
pub struct Unit {
    pub symbol: &'static str,
    pub dimension: Dimension,
    /// In the dimension's base unit.
    size: f64,
    /// Where its zero lies, in the base unit.
    zero: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    Share,
    Points,
    Factor,
    Money,
    Duration,
    /// Months and longer, which are no fixed number of days.
    Calendar,
    /// The days of `quince días`, fifteen of which make two weeks.
    Fortnight,
    Length,
    Area,
    Volume,
    Mass,
    Speed,
    Temperature,
    /// Degrees that name no scale: an angle, or either temperature.
    Degrees,
    Data,
    DataRate,
    Power,
    Energy,
    Frequency,
    Voltage,
    Current,
    Charge,
    Pressure,
    Torque,
    Pixels,
    /// Units that convert to no other.
    Solitary,
}

impl Unit {
    /// Whether both can name the same unit: a bare `$` is any dollar or peso, and bare degrees are on any scale.
    pub fn may_be(&self, other: &Self) -> bool {
        let covers = |wide: &Self, narrow: &Self| match wide.dimension {
            Dimension::Money => *wide == DOLLAR && narrow.symbol.ends_with('$'),
            Dimension::Degrees => narrow.dimension == Dimension::Temperature,
            _ => false,
        };
        self == other || covers(self, other) || covers(other, self)
    }

    /// `amount` of this unit in `other`. Exchange rates move, so money converts only to its cents.
    pub fn convert(&self, amount: f64, other: &Self) -> Option<f64> {
        let (from, to) = self.conversion(other)?;
        Some((amount * from.size + from.zero - to.zero) / to.size)
    }

    /// The amount of this unit that converts to `amount` of `other`.
    pub fn convert_back(&self, amount: f64, other: &Self) -> Option<f64> {
        let (from, to) = self.conversion(other)?;
        to.convert(amount, from)
    }

    /// Bare degrees that need converting are on the other scale; between two such, the source's are Fahrenheit.
    fn conversion<'a>(&'a self, other: &'a Self) -> Option<(&'a Self, &'a Self)> {
        match (self.dimension, other.dimension) {
            (Dimension::Degrees, _) if *other == FAHRENHEIT => Some((&CELSIUS, other)),
            (Dimension::Degrees, Dimension::Degrees | Dimension::Temperature) => Some((&FAHRENHEIT, &CELSIUS)),
            (Dimension::Temperature, Dimension::Degrees) if *self == FAHRENHEIT => Some((self, &CELSIUS)),
            (Dimension::Temperature, Dimension::Degrees) => Some((self, &FAHRENHEIT)),
            (Dimension::Money, Dimension::Money) => {
                let has_cents = |unit: &Self| unit.symbol.ends_with(['$', '€', '£']);
                (*self == CENT && has_cents(other) || has_cents(self) && *other == CENT).then_some((self, other))
            }
            (Dimension::Fortnight, _) => (*other == WEEK).then_some((self, other)),
            (_, Dimension::Fortnight) => (*self == WEEK).then_some((self, other)),
            (Dimension::Solitary, _) => None,
            (from, to) => (from == to && self != other).then_some((self, other)),
        }
    }
}

macro_rules! units {
    ($($dimension:ident: $($name:ident $symbol:literal $size:literal $(from $zero:literal)?),+;)+) => {
        $($(pub const $name: Unit =
            Unit { symbol: $symbol, dimension: Dimension::$dimension, size: $size, zero: 0.0 $(+ $zero)? };)+)+
        pub const ALL: &[&Unit] = &[$($(&$name),+),+];
    };
}

units! {
    Share: PERCENT "%" 1.0, PER_MILLE "‰" 0.1;
    Points: POINT "percentage points" 1.0, BASIS_POINT "basis points" 0.01;
    Factor: TIMES "times" 1.0;
    Money: DOLLAR "$" 1.0, US_DOLLAR "US$" 1.0, CANADIAN_DOLLAR "C$" 1.0, AUSTRALIAN_DOLLAR "A$" 1.0, PESO "peso $" 1.0,
        REAL "R$" 1.0, EURO "€" 1.0, STERLING "£" 1.0, YEN "¥" 1.0, YUAN "yuan" 1.0, RUPEE "₹" 1.0, FRANC "CHF" 1.0,
        ROUBLE "₽" 1.0, WON "₩" 1.0, BITCOIN "₿" 1.0, CENT "cents" 0.01, SWEDISH_KRONA "SEK" 1.0, NORWEGIAN_KRONE "NOK" 1.0,
        DANISH_KRONE "DKK" 1.0, ZLOTY "PLN" 1.0, LIRA "TRY" 1.0, RAND "ZAR" 1.0, HONG_KONG_DOLLAR "HK$" 1.0,
        SINGAPORE_DOLLAR "S$" 1.0, NEW_ZEALAND_DOLLAR "NZ$" 1.0;
    Duration: NANOSECOND "ns" 1e-9, MICROSECOND "µs" 1e-6, MILLISECOND "ms" 1e-3, SECOND "s" 1.0, MINUTE "min" 60.0,
        HOUR "h" 3600.0, DAY "days" 86_400.0, WEEK "weeks" 604_800.0;
    Calendar: MONTH "months" 1.0, YEAR "years" 12.0, DECADE "decades" 120.0, CENTURY "centuries" 1200.0;
    Fortnight: DAY_OF_A_FORTNIGHT "days" 80_640.0;
    Length: NANOMETRE "nm" 1e-9, MICROMETRE "µm" 1e-6, MILLIMETRE "mm" 1e-3, CENTIMETRE "cm" 1e-2, METRE "m" 1.0,
        KILOMETRE "km" 1e3, INCH "in" 0.0254, FOOT "ft" 0.3048, YARD "yd" 0.9144, MILE "mi" 1609.344,
        NAUTICAL_MILE "nmi" 1852.0, LIGHT_YEAR "ly" 9.460_730e15;
    Area: SQUARE_METRE "m²" 1.0, SQUARE_KILOMETRE "km²" 1e6, HECTARE "ha" 1e4, ACRE "acres" 4046.856,
        SQUARE_FOOT "ft²" 0.092_903, SQUARE_MILE "mi²" 2_589_988.0;
    Volume: MILLILITRE "ml" 1e-3, CENTILITRE "cl" 1e-2, LITRE "l" 1.0, CUBIC_METRE "m³" 1e3,
        GALLON "gal" 3.785_412, TEASPOON "tsp" 0.005, TABLESPOON "tbsp" 0.015, CUP "cups" 0.24, FLUID_OUNCE "fl oz" 0.029_574;
    Mass: MICROGRAM "µg" 1e-6, MILLIGRAM "mg" 1e-3, GRAM "g" 1.0, KILOGRAM "kg" 1e3, TONNE "t" 1e6,
        OUNCE "oz" 28.349_52, POUND "lb" 453.592_37, STONE "st" 6350.293;
    Speed: KM_PER_HOUR "km/h" 1.0, MILE_PER_HOUR "mph" 1.609_344, METRE_PER_SECOND "m/s" 3.6, KNOT "knots" 1.852;
    Temperature: CELSIUS "°C" 9.0, FAHRENHEIT "°F" 5.0 from -160.0;
    Degrees: DEGREE "°" 1.0;
    Data: BYTE "bytes" 1.0, KILOBYTE "kB" 1e3, MEGABYTE "MB" 1e6, GIGABYTE "GB" 1e9, TERABYTE "TB" 1e12,
        PETABYTE "PB" 1e15, KIBIBYTE "KiB" 1024.0, MEBIBYTE "MiB" 1_048_576.0, GIBIBYTE "GiB" 1_073_741_824.0;
    DataRate: KILOBIT_RATE "kbit/s" 1e3, MEGABIT_RATE "Mbit/s" 1e6, GIGABIT_RATE "Gbit/s" 1e9,
        MEGABYTE_RATE "MB/s" 8e6, GIGABYTE_RATE "GB/s" 8e9;
    Power: MILLIWATT "mW" 1e-3, WATT "W" 1.0, KILOWATT "kW" 1e3, MEGAWATT "MW" 1e6, GIGAWATT "GW" 1e9,
        TERAWATT "TW" 1e12, HORSEPOWER "hp" 745.7;
    Energy: WATT_HOUR "Wh" 1.0, KILOWATT_HOUR "kWh" 1e3, MEGAWATT_HOUR "MWh" 1e6, GIGAWATT_HOUR "GWh" 1e9,
        TERAWATT_HOUR "TWh" 1e12, KILOJOULE "kJ" 0.277_778, KILOCALORIE "kcal" 1.162_222;
    Frequency: HERTZ "Hz" 1.0, KILOHERTZ "kHz" 1e3, MEGAHERTZ "MHz" 1e6, GIGAHERTZ "GHz" 1e9;
    Voltage: MILLIVOLT "mV" 1e-3, VOLT "V" 1.0, KILOVOLT "kV" 1e3;
    Current: MILLIAMPERE "mA" 1e-3, AMPERE "A" 1.0;
    Charge: MILLIAMPERE_HOUR "mAh" 1e-3, AMPERE_HOUR "Ah" 1.0;
    Pressure: MILLIBAR "hPa" 100.0, KILOPASCAL "kPa" 1e3, MEGAPASCAL "MPa" 1e6, BAR "bar" 1e5, PSI "psi" 6894.757,
        MM_OF_MERCURY "mmHg" 133.322_4;
    Torque: NEWTON_METRE "Nm" 1.0, POUND_FOOT "lb-ft" 1.355_818;
    Pixels: PIXEL "px" 1.0, MEGAPIXEL "megapixels" 1e6;
    Solitary: RPM "rpm" 1.0, FRAME_RATE "fps" 1.0, DECIBEL "dB" 1.0, LUMEN "lm" 1.0, NIT "nits" 1.0, PPM "ppm" 1.0,
        MILE_PER_GALLON "mpg" 1.0;
}
