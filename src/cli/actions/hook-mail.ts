// No action, but a part of `hook`. Bundled apart, so that telling an agent of new mail loads nothing about runs.
export { noticeMail } from "../../hosts/hook/mail-notice";
