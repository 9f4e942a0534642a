// Numbers and names as a reader sees them.
"use strict";
{
  const style = (options) => new Intl.NumberFormat("en", options).format;
  const whole = style({ maximumFractionDigits: 0 });
  const twoPlaces = style({ minimumFractionDigits: 2, maximumFractionDigits: 2 });
  const threeDigits = style({ maximumSignificantDigits: 3 });
  const percent = style({ style: "percent", minimumFractionDigits: 1 });
  const smallPercent = style({
    style: "percent",
    minimumSignificantDigits: 2,
    maximumSignificantDigits: 2,
  });

  function decimal(value) {
    if (Number.isNaN(value)) return "–";
    return value && Math.abs(value) < 0.1 ? threeDigits(value) : twoPlaces(value);
  }

  function share(value) {
    if (Number.isNaN(value)) return "–";
    // "100%" is kept for rules that have no exception.
    if (value === 1) return "100%";
    if (value === 0) return "0%";
    if (value > 0.999) return ">99.9%";
    return value < 0.01 ? smallPercent(value) : percent(value);
  }

  /** The letters whose accent Unicode does not set apart. */
  const PLAIN_LETTERS = { ı: "i", đ: "d", ł: "l", ø: "o", ß: "ss", ς: "σ" };

  /** Text as a search compares it: without case or accents. */
  function folded(text) {
    const bare = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "");
    return bare.replace(/[ıđłøßς]/g, (letter) => PLAIN_LETTERS[letter]);
  }

  const GROUPED = /^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/;

  /** `1,200` as the page writes it, or `0,5` as much of the world does. NaN for no number. */
  function typedNumber(text) {
    const bare = text.replace(/\s*%$/, "").replace("−", "-");
    return Number((GROUPED.test(bare) ? bare.replaceAll(",", "") : bare.replace(",", ".")) || NaN);
  }

  report.format = {
    whole,
    decimal,
    share,
    /** A count, which only fuzzy data can give decimals. */
    amount: (count) => (Number.isInteger(count) ? whole : decimal)(count),
    /** A value in any currency. Past 100, its hundredths are noise. */
    worth: (value) => (Math.abs(value) >= 100 ? whole : decimal)(value),
    /** One format for a whole column, so that its digits line up. */
    suiting: (values) => (values.every(Number.isInteger) ? whole : decimal),
    /** `1 rule`, `1,200 rules`. */
    counted: (number, plural) => `${whole(number)} ${number === 1 ? plural.slice(0, -1) : plural}`,
    heading: (name) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " "),
    folded,
    typedNumber,
  };
}
