/** Where one of the home's accounts has its page. */
export interface AccountPage {
  name: string
  origin: string
}
