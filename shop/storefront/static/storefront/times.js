// Show each <time> in the shopper's own zone.

const format = new Intl.DateTimeFormat(document.documentElement.lang, {
  day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", hourCycle: "h23", timeZoneName: "short",
});

export const localTime = (moment) => format.format(new Date(moment));

for (const time of document.querySelectorAll("time[datetime]")) time.textContent = localTime(time.dateTime);
