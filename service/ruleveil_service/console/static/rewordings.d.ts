// The service makes this module from the table in `ruleveil.html_report.plain_words`.

declare const rewordings: [pattern: string, words: string][];
export default rewordings;
