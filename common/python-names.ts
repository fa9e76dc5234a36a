/** `Flask_Login` and `flask.login` are one package, which an index lists as `flask-login`. */
export const normalName = (name: string): string => name.replace(/[-_.]+/g, '-').toLowerCase();
