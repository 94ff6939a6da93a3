import { createPrivateKey, X509Certificate } from 'node:crypto';
import type { Broker } from '../core/driver.ts';

/** Why a broker cannot be used, and what to do about it. */
export type BrokerFault = { problem: string; fix: string };

export type ConnectionError = Error & {
  code?: string | number;
  /** OpenSSL's own words, without its file names. */
  reason?: string;
  cert?: { subjectaltname?: string; subject?: { CN?: string } };
};

/** A CONNACK's return codes for a bad user name or password, and for "not authorized", in MQTT 3.1.1 and 5. */
const LOGIN_REFUSED = /^(13)?[45]$/;
const UNKNOWN_CA = /SELF_SIGNED_CERT|UNABLE_TO_(VERIFY_LEAF|GET_ISSUER)|CERT_SIGNATURE_FAILURE/;
const HUNG_UP = /^(ECONNRESET|EPIPE)$/;

/** Node passes over a CA that it cannot parse, and throws at a bad key without saying which file it means. */
export function certificateFault({ ca, cert, key }: Broker): BrokerFault | undefined {
  const fix = 'name a PEM file, whole from its BEGIN line to its END line';
  if (ca !== undefined && !parsed(() => new X509Certificate(ca)))
    return { problem: 'ca_file holds no certificate', fix };
  if (cert === undefined || key === undefined) return undefined;
  const certificate = parsed(() => new X509Certificate(cert));
  if (!certificate) return { problem: 'cert_file holds no certificate', fix };
  const privateKey = parsed(() => createPrivateKey({ key, passphrase: '' }));
  if (!privateKey) return { problem: 'key_file holds no private key', fix: `${fix}, with no passphrase` };
  if (certificate.checkPrivateKey(privateKey)) return undefined;
  return { problem: 'key_file is not the key of cert_file', fix: 'name the key that the certificate was made for' };
}

/** `wasUp` says that the broker had accepted this connection, so that the settings are not to blame. */
export function connectionFault(broker: Broker, error: ConnectionError | undefined, wasUp: boolean): BrokerFault {
  const code = String(error?.code ?? '');
  // Where a name has several addresses and all fail, the error has a code and no message.
  const said = error?.reason || error?.message || code || 'it hung up';
  if (wasUp) return { problem: said, fix: "see the broker's log" };
  if (LOGIN_REFUSED.test(code)) {
    return broker.username === undefined
      ? { problem: `it wants a login: ${said}`, fix: 'give it a username and a password_file' }
      : { problem: `it refuses the user name or the password: ${said}`, fix: 'check username and password_file' };
  }
  if (UNKNOWN_CA.test(code)) {
    return {
      problem: `its certificate is from an unknown CA: ${said}`,
      fix: "name the certificate of the CA that signed the broker's in ca_file",
    };
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return {
      problem: `its certificate is for another host name: ${error?.cert?.subjectaltname ?? error?.cert?.subject?.CN}`,
      fix: 'use that name in url, or give the broker a certificate for this one',
    };
  }
  if (code === 'CERT_HAS_EXPIRED' || code === 'CERT_NOT_YET_VALID') {
    return { problem: said, fix: "check this machine's clock, or renew the broker's certificate" };
  }
  if (/^ERR_SSL_.*ALERT_(.*CERTIFICATE|UNKNOWN_CA|HANDSHAKE_FAILURE|DECRYPT_ERROR)/.test(code)) {
    return {
      problem: `${broker.cert === undefined ? 'it wants a' : 'it refuses our'} client certificate: ${said}`,
      fix: 'name a valid one, from a CA that the broker trusts, in cert_file and key_file',
    };
  }
  if (!error || HUNG_UP.test(code) || code === 'ERR_SSL_WRONG_VERSION_NUMBER') {
    const fix = isSecure(broker)
      ? 'check that the port speaks TLS, and whether it wants a client certificate that it trusts in cert_file'
      : `check that the port speaks MQTT${broker.isMqtt5 ? ' 5' : ''}, and use mqtts:// if it wants TLS`;
    return { problem: said, fix };
  }
  return { problem: said, fix: 'check url, and that the broker runs and can be reached' };
}

export function isSecure({ url }: Broker): boolean {
  return new URL(url).protocol === 'mqtts:';
}

function parsed<T>(parse: () => T): T | undefined {
  try {
    return parse();
  } catch {
    return undefined;
  }
}

export function portOf(broker: Broker): number {
  return Number(new URL(broker.url).port || (isSecure(broker) ? 8883 : 1883));
}
